import type { Analysis, Series } from "../analysis/analysis.ts";
import { SAME_RHO } from "../analysis/claims.ts";
import { isPaperPanel, nameMembers } from "../analysis/panels.ts";
import { isKnown, mean } from "../math/aggregates.ts";
import { CONTROL_IDS } from "../metrics/columns.ts";
import { BASELINE_IDS } from "../metrics/features.ts";
import { reported, TOP_FEATURE } from "../metrics/paper-features.ts";
import { percent } from "../util/format.ts";
import { allPairs, correlationPoint, rhoBars, toAbsoluteRow } from "./chart-data.ts";
import { type Context, lacksRankings, rankedPanels, stateOfPanel } from "./context.ts";
import { featureTone } from "./feature-figures.ts";
import { fixed, formatRange, rho, roughly, seriesName } from "./format.ts";
import { drawnRaters, raterPairs } from "./rank-figures.ts";
import type { BarGroup, BarRow, FigureSpec, Tone } from "./spec.ts";

function stateTies(analysis: Analysis, panel: string): string | undefined {
  const strongest = (...all: Series[]) =>
    Math.max(...all.map((series) => Math.abs(analysis.correlation(series, { panel }).rho ?? 0)));
  const top = strongest({ value: TOP_FEATURE });
  const plain = strongest(...BASELINE_IDS.map((value) => ({ value })));
  const cut = strongest(...BASELINE_IDS.map((flag) => ({ flag })));
  if (top === 0) return;
  if (top < plain + SAME_RHO) return "The top feature has no lead over the baselines to explain";
  return cut >= top - SAME_RHO
    ? "The lead comes from ties: a baseline does as well once it only flags the hottest texts"
    : `Ties do not explain all of the lead: a baseline that only flags the hottest texts stays ${roughly(top - cut)} behind`;
}

export function ties(context: Context): FigureSpec {
  const { analysis } = context;
  const { names, keys } = analysis.axis;
  const [cool, warm] = names;
  const groups = rankedPanels(context).map((panel): BarGroup => {
    const row = (label: string, series: Series, tone: Tone) =>
      toAbsoluteRow({ label, name: seriesName(series), tone, ...correlationPoint(analysis, series, { panel }) });
    const plain = (value: string) => row(value, { value }, featureTone(value));
    const rows = [TOP_FEATURE, ...CONTROL_IDS].map(plain);
    return {
      title: `Against ${nameMembers(panel)}`,
      rows: [...rows, ...BASELINE_IDS.flatMap((flag) => [plain(flag), row(`${flag}, cut`, { flag }, "baseline")])],
    };
  });
  const tieRate = (series: Series) => {
    const whole = analysis.rows(series).filter((row) => row.every(isKnown));
    return percent(mean(whole.map((row) => Number(row[0] === row[1]))));
  };
  const notes = rankedPanels(context).map((panel) => {
    const accuracy = analysis.correlation({ value: TOP_FEATURE }, { panel }).pair_accuracy[keys.slice(0, 2).join("|")];
    return `Panel ${panel} ties ${cool} with ${warm} on ${tieRate({ panel })} of prompts. Where it does not, ${TOP_FEATURE} has a pair accuracy of ${fixed(accuracy)}; chance is 0.5.`;
  });
  return {
    title: stateOfPanel(context, (panel) => stateTies(analysis, panel)),
    caption:
      "Suppose three traces, with the hottest ranked last. A feature that ties the other two scores 0.866, or 1 where the panel ties them too; one that orders them by a coin flip averages 0.75. A bare flag for the hottest trace would therefore reach the paper’s 0.918 with a panel that ties 39% of prompts. So a feature is set beside that flag, and each baseline beside itself cut at one threshold, which flags as many traces as one temperature has.",
    chart: rhoBars(groups, "|mean within-prompt ρ|"),
    notes:
      warm === undefined
        ? []
        : [
            `${TOP_FEATURE} is equal at ${cool} and ${warm} on ${tieRate({ value: TOP_FEATURE })} of prompts.`,
            ...notes,
          ],
    lacks: lacksRankings(context),
  };
}

export function ceiling(context: Context): FigureSpec {
  const { analysis } = context;
  const ranked = rankedPanels(context);
  const agreement = { human: reported.figure2.inter_human.mean, llm: reported.figure1.judge_agreement.mean };
  const singles = context.panels.flatMap((panel): BarRow[] => {
    const pairs = raterPairs(analysis, panel);
    const theirs = isPaperPanel(panel) ? agreement[panel] : undefined;
    if (pairs.length === 1) return [{ ...pairs[0], label: `panel ${panel}`, reported: theirs }];
    const average = {
      label: `panel ${panel}, mean of pairs`,
      value: mean(pairs.map((row) => row.value ?? Number.NaN)),
      reported: theirs,
    };
    return pairs.length || theirs ? [...pairs, average] : [];
  });
  const large = ranked.filter((panel) => analysis.raters(panel).length >= 3);
  const againstRest = large.flatMap((panel) =>
    drawnRaters(analysis, panel).map((rater) => ({
      label: `${rater} (${panel})`,
      ...correlationPoint(analysis, { panel, rater }, { panel, without: rater }),
    })),
  );
  const averaged = allPairs(context.panels)
    .map(
      ([a, b]): BarRow => ({
        label: `panel ${a} with panel ${b}`,
        ...correlationPoint(analysis, { panel: a }, { panel: b }),
        reported: a === "llm" && b === "human" ? reported.figure2.human_majority_vs.averaged : undefined,
      }),
    )
    .filter((row) => row.n || row.reported);
  const people = ranked.includes("human") ? raterPairs(analysis, "human").map(({ value = 0 }) => value) : [];
  const panels = averaged.flatMap(({ n, value = 0 }) => (n ? value : []));
  const beside = panels.length > 0 ? `, and between panels’ averages ${formatRange(panels)}` : "";
  return {
    aboutRaters: true,
    title:
      people.length > 0
        ? `Agreement between single people is ρ = ${roughly(mean(people))}${beside}`
        : "The paper’s ceiling is between two people, and there is no such pair here",
    caption: `The paper’s ceiling, ${rho(agreement.human)}, is between single people. The judges’ ${rho(reported.figure2.human_majority_vs.averaged)} that passes it is between averages, which are less noisy. One rater against the mean of the others lies between the two kinds.`,
    chart: rhoBars([
      { title: "One rater with one rater", rows: singles },
      { title: "One rater with the mean of the others", rows: againstRest },
      { title: "An average with an average", rows: averaged },
    ]),
    lacks: large.length ? [] : ["No panel here has three raters, which one against the mean of the others needs."],
  };
}
