// Where text lasts, by sampler and temperature.
import { max, mean } from "d3-array";
import { averageSamples, measureSurvival, type Survival } from "../analysis/outcomes.ts";
import { makeScoreReader } from "../analysis/rating-analysis.ts";
import { isKnown } from "../math/aggregates.ts";
import { count, listNames } from "../util/format.ts";
import type { FigureInput } from "./context.ts";
import { fixed, NONE } from "./format.ts";
import {
  describeSamplerStudy,
  describeScorers,
  findSamplerStudy,
  findScores,
  markTexts,
  type SamplerStudy,
} from "./sampler-study.ts";
import type { Cell, FigureSpec } from "./spec.ts";
import { describeUnknown, temperature } from "./survival.ts";

/** It takes a tail, and a text that is long enough to tell. */
const isMeasured = ({ curve }: Survival) => curve.length > 0;

function drawCell(study: SamplerStudy, survival: Survival, readCoherence: ReturnType<typeof makeScoreReader>): Cell {
  const { condition, known, cameApart, halfLife } = survival;
  const coherence = mean(averageSamples(study.analysis, condition, readCoherence));
  const asides = [
    isKnown(halfLife.value) && `half-life\u00A0${count(halfLife.value)}`,
    coherence !== undefined && `coherence\u00A0${fixed(coherence, 1)}`,
  ];
  const aside = asides.filter(Boolean).join(", ") || undefined;
  const mark = markTexts(study, condition);
  if (!isMeasured(survival)) return { text: "unknown", aside, mark };
  return {
    text: `${count(known - cameApart)} of ${count(known)}`,
    aside,
    value: 1 - cameApart / known,
    shade: cameApart / known,
    mark,
  };
}

/** A sampler at each of its temperatures, coolest first. */
interface Row {
  label: string;
  survivals: Survival[];
}

/**
 * The hottest temperature up to which most texts last, at that one and every cooler one. It goes by the half-life, since
 * a count would take a text that ends early for one that lasts.
 */
function findReach({ label, survivals }: Row) {
  const firstLost = survivals.findIndex(({ halfLife }) => isKnown(halfLife.value));
  const last = survivals.slice(0, firstLost < 0 ? undefined : firstLost).at(-1);
  return { label, reach: last && temperature(last), isLost: firstLost >= 0 };
}

function stateFinding(rows: Row[]): string {
  const known = rows.map(({ label, survivals }) => ({ label, survivals: survivals.filter(isMeasured) }));
  if (known.every(({ survivals }) => survivals.length === 0)) return "It is unknown where these texts last";
  const reaches = known.map(findReach);
  const furthest = max(reaches, ({ reach }) => reach);
  if (furthest === undefined) return "No sampler is seen to keep most texts together, even at its lowest temperature";
  const best = reaches.filter(({ reach }) => reach === furthest);
  if (best.length === rows.length) return `Most texts last up to T = ${furthest} with every sampler`;
  const [first] = reaches;
  const fallsShort = first.isLost && first.reach !== undefined && first.reach < furthest;
  const contrast = fallsShort ? `, and only to T = ${first.reach} with ${first.label}` : "";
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
  const readCoherence = makeScoreReader(coherence);
  const { lacks, ...source } = describeSamplerStudy(study);
  const { description } = study.manifest;
  return {
    ...source,
    lacks: [
      [`These figures are of ${source.source}.`, description].filter(Boolean).join(" "),
      ...describeUnknown(rows.flatMap(({ survivals }) => survivals)),
      ...lacks,
    ],
    title: stateFinding(rows),
    caption:
      "Each cell counts the texts that hold together to their end, and opens them. It is darker where more come apart. The half-life is the number of tokens by which half have come apart, allowing for texts that end early; the heading goes by that. A text can hold together and still make little sense. A cut “after T” is made once the temperature has been applied.",
    chart: {
      kind: "table",
      columns: [{ label: "sampler" }, ...temperatures.map((at) => ({ label: `T = ${at}` }))],
      rows: rows.map(({ label, survivals }) => [
        { text: label },
        ...temperatures.map((at) => {
          const survival = survivals.find((one) => temperature(one) === at);
          return survival ? drawCell(study, survival, readCoherence) : { text: NONE };
        }),
      ]),
    },
    notes: coherence ? [`Coherence is the mean score, over prompts. ${describeScorers(coherence)}`] : [],
  };
}
