// Where text lasts, by sampler and temperature.
import { greatest, mean } from "d3-array";
import { measureSurvival, type Survival } from "../analysis/outcomes.ts";
import { isKnown } from "../math/aggregates.ts";
import { count, listNames } from "../util/format.ts";
import type { FigureInput } from "./context.ts";
import { fixed, NONE } from "./format.ts";
import {
  describePanel,
  describeSource,
  findSamplerStudy,
  findScores,
  markTexts,
  type SamplerStudy,
} from "./sampler-study.ts";
import type { Cell, FigureSpec } from "./spec.ts";

const temperature = ({ condition }: Survival) => condition.sampler.temperature;
const lastingShare = ({ known, cameApart }: Survival) => 1 - cameApart / known;

function drawCell(study: SamplerStudy, survival: Survival): Cell {
  const { condition, known, cameApart, halfLife } = survival;
  const coherence = mean(findScores(study, "coherence")?.traces ?? [], ({ trace, score }) =>
    trace.condition?.id === condition.id ? score : undefined,
  );
  const asides = [
    isKnown(halfLife.value) && `half-life\u00A0${count(halfLife.value)}`,
    coherence !== undefined && `coherence\u00A0${fixed(coherence, 1)}`,
  ];
  const aside = asides.filter(Boolean).join(", ") || undefined;
  if (known === 0) return { text: "unknown", aside };
  return {
    text: `${count(known - cameApart)} of ${count(known)}`,
    aside,
    value: lastingShare(survival),
    shade: cameApart / known,
    mark: markTexts(study, condition),
  };
}

/** The hottest temperature up to which most texts last, at that one and every cooler one. */
function findReach(survivals: Survival[]): number | undefined {
  const firstLost = survivals.findIndex((survival) => !(lastingShare(survival) > 0.5));
  const last = survivals.slice(0, firstLost < 0 ? undefined : firstLost).at(-1);
  return last && temperature(last);
}

function stateFinding(rows: { label: string; survivals: Survival[] }[]): string {
  if (rows.every(({ survivals }) => survivals.every(({ known }) => known === 0)))
    return "Without a tail, it is unknown where texts last";
  const reaches = rows.map(({ label, survivals }) => ({ label, reach: findReach(survivals) }));
  const furthest = greatest(reaches, ({ reach }) => reach ?? -1)?.reach;
  if (furthest === undefined) return "No sampler keeps most texts together, even at its lowest temperature";
  const best = reaches.filter(({ reach }) => reach === furthest);
  if (best.length === rows.length) return `Most texts last up to T = ${furthest} with every sampler`;
  const [first] = reaches;
  const contrast = best.includes(first) || !first.reach ? "" : `, and only to T = ${first.reach} with ${first.label}`;
  return `Most texts last up to T = ${furthest} with ${listNames(best.map(({ label }) => label))}${contrast}`;
}

export function samplerMap(input: FigureInput): FigureSpec | undefined {
  const study = findSamplerStudy(input);
  if (!study) return;
  const rows = study.samplers.map(({ label, conditions }) => ({
    label,
    survivals: conditions.map((condition) => measureSurvival(study.analysis, condition)),
  }));
  const temperatures = [...new Set(rows.flatMap(({ survivals }) => survivals.map(temperature)))].sort((a, b) => a - b);
  const coherence = findScores(study, "coherence");
  const { lacks, ...source } = describeSource(study);
  const { description } = study.manifest;
  return {
    ...source,
    lacks: [...lacks, ...(description ? [description] : [])],
    title: stateFinding(rows),
    caption:
      "Each cell counts the texts that hold together to their end, and opens them. It is darker where more come apart, and gives their half-life in tokens where half of them do.",
    chart: {
      kind: "table",
      columns: [{ label: "sampler" }, ...temperatures.map((at) => ({ label: `T = ${at}` }))],
      rows: rows.map(({ label, survivals }) => [
        { text: label },
        ...temperatures.map((at) => {
          const survival = survivals.find((one) => temperature(one) === at);
          return survival ? drawCell(study, survival) : { text: NONE };
        }),
      ]),
    },
    notes: coherence ? [`Coherence is the texts’ mean score. ${describePanel(coherence)}`] : [],
  };
}
