// Whether any sampler buys more diversity at equal quality.
import { groups } from "d3-array";
import { meanDiversity } from "../analysis/outcomes.ts";
import type { Scores } from "../analysis/rating-analysis.ts";
import { compareAtQuality, findBenchmark, measureOutcomes } from "../analysis/tradeoff.ts";
import { isKnown } from "../math/aggregates.ts";
import { bootstrapMean, type Estimate } from "../math/bootstrap.ts";
import { activeCuts } from "../trace/sampler.ts";
import { listNames } from "../util/format.ts";
import type { FigureInput } from "./context.ts";
import { fixed, formatInterval } from "./format.ts";
import { warnOfFewPrompts } from "./ratings.ts";
import {
  describeSamplerStudy,
  describeScorers,
  findSamplerStudy,
  markTexts,
  NO_RATINGS,
  type SamplerRow,
  type SamplerStudy,
} from "./sampler-study.ts";
import type { FigureSpec, PathPanel } from "./spec.ts";
import { NO_SAMPLES } from "./survival.ts";

const isAhead = ({ interval }: Estimate) => interval !== null && interval[0] > 0;
const cutsOnly = (key: string) => (row: SamplerRow) =>
  activeCuts(row.conditions[0].sampler)
    .map((cut) => cut.key)
    .join() === key;

function formatGain({ value, interval }: Estimate): string {
  if (!isKnown(value)) return "cannot be compared";
  return [`${value < 0 ? "" : "+"}${fixed(value)}`, formatInterval(interval)].filter(Boolean).join(" ");
}

/** One criterion's panel, and each sampler's gain over the first. */
function compareOn(study: SamplerStudy, scores: Scores) {
  const { analysis, samplers } = study;
  const { criterion } = scores;
  const rows = samplers.map((row) => ({ ...row, outcomes: measureOutcomes(analysis, scores, row.conditions) }));
  const [reference, ...others] = rows;
  const benchmark = findBenchmark(reference.outcomes) ?? reference.outcomes[0];
  const compare = (one: typeof reference, other: typeof reference) =>
    compareAtQuality(analysis.prompts, one.outcomes, other.outcomes, benchmark);
  const gains = others.map((row) => ({ label: row.label, ...compare(row, reference) }));
  const [minP, topP] = ["min_p", "top_p"].map((key) => rows.find(cutsOnly(key)));
  const dispute = minP && topP ? ` Min-p’s lead over top-p is ${formatGain(compare(minP, topP))}.` : "";
  const bar = bootstrapMean(benchmark.quality).value;
  const panel: PathPanel = {
    title: criterion,
    rule: isKnown(bar) ? bar : undefined,
    paths: rows.map(({ label, tone, outcomes }) => ({
      label,
      tone,
      points: outcomes.map(({ condition, quality }) => ({
        label: `${condition.sampler.temperature}`,
        x: meanDiversity(analysis, condition),
        y: bootstrapMean(quality),
        mark: markTexts(study, condition),
      })),
    })),
  };
  const listed = gains.map((gain) => `${gain.label}, ${formatGain(gain)}`).join("; ");
  const note = `At the ${criterion} of ${reference.label} at T = ${benchmark.condition.sampler.temperature}, which is ${fixed(bar, 1)}, the gain in diversity is: ${listed}.${dispute}`;
  return { panel, gains, note };
}

/** The criteria may disagree, so it speaks of each. */
function stateFinding({ samplers }: SamplerStudy, compared: ReturnType<typeof compareOn>[]): string {
  const [{ label: reference }] = samplers;
  function describeGains({ gains }: (typeof compared)[number]): string {
    if (!gains.some(({ interval }) => interval)) return "these texts cannot compare the samplers";
    const ahead = gains.filter(isAhead).map(({ label }) => label);
    return ahead.length === 0
      ? `no sampler is clearly more diverse than ${reference}`
      : `texts are more diverse with ${listNames(ahead)} than with ${reference}`;
  }
  const findings = groups(compared, describeGains).map(
    ([finding, alike]) => `${alike.map(({ panel }) => panel.title).join(" or ")}, ${finding}`,
  );
  return `At equal ${findings.join("; at equal ")}`;
}

export function samplerTradeoff(input: FigureInput): FigureSpec | undefined {
  const study = findSamplerStudy(input);
  if (!study) return;
  const { lacks, ...source } = describeSamplerStudy(study);
  const compared = study.scores.map((scores) => compareOn(study, scores));
  const panels = compared.map(({ panel }) => panel);
  const hasDiversity = panels.some(({ paths }) => paths.some(({ points }) => points.some(({ x }) => x.n)));
  const caption =
    "Each line is one sampler, and its dots grow with the temperature. Crosses are 95% intervals. Point at a line to single it out, and choose a dot to read its texts. Up and to the right is better. Diversity is one minus Self-BLEU between a prompt’s samples. Samplers are compared where they fall through the dotted line, taking each line as straight between its points.";
  if (!hasDiversity) {
    const title = "Quality cannot be set against diversity";
    return { ...source, title, caption, lacks: [compared.length > 0 ? NO_SAMPLES : NO_RATINGS] };
  }
  return {
    ...source,
    title: stateFinding(study, compared),
    caption,
    chart: { kind: "paths", axis: "diversity", panels },
    notes: [...compared.map(({ note }) => note), describeScorers(study.scores[0])],
    lacks: [...lacks, ...warnOfFewPrompts(study.scores)],
  };
}
