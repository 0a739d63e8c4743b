// Figures of studies with many temperatures, in the full scope: K changes at T = 1, and the head would jump with it.
import { AUDIT, DEEP_RANK } from "../core/audit.ts";
import { percent } from "../core/format.ts";
import { crossing, crossingInterval } from "../core/statistics.ts";
import type { Analysis } from "../study/analysis.ts";
import { fixed, scopeName } from "./names.ts";
import { meanPoint, meanPoints } from "./parts.ts";
import {
  allTemperatures,
  caveatsOfAll,
  type Labels,
  labelled,
  meansPanel,
  type NamedStudy,
  placed,
  sourcesOf,
} from "./several.ts";
import type { FigureSpec, LinePanel, Point } from "./spec.ts";

/** Fewer cannot place a cliff. */
const LEAST_TEMPERATURES = 5;
/** The hottest of the paper's temperatures at which text stays coherent. */
const COHERENT = 0.8;
const DEEP = `Draws past rank ${DEEP_RANK}`;
const NO_SWEEP = `This needs a study with a tail and ${LEAST_TEMPERATURES} temperatures or more, such as \`thermoscope capture --temperatures\` makes.`;

export const isSweep = ({ temperatures }: { temperatures: number[] }) => temperatures.length >= LEAST_TEMPERATURES;

function shared(studies: (NamedStudy & Labels)[]) {
  const lacks = studies.length > 0 ? caveatsOfAll(studies) : [NO_SWEEP];
  return { scope: scopeName("full"), source: sourcesOf(studies), lacks };
}

function cliffOf(analysis: Analysis): string {
  const { temperatures } = analysis;
  const of = { value: AUDIT.deep };
  const means = meanPoints(analysis, of).map((point) => point.value);
  const found = crossing(temperatures, means, 0.5);
  if (Number.isNaN(found)) return "not within its temperatures";
  const interval = crossingInterval(temperatures, analysis.rows(of), 0.5);
  return `T = ${fixed(found, 2)}${interval ? ` [${interval.map((end) => fixed(end, 2)).join(", ")}]` : ""}`;
}

export function cliff(given: NamedStudy[]): FigureSpec {
  const studies = labelled(given);
  const panels = [
    meansPanel(studies, AUDIT.leakage, "Leakage at 90%", true),
    meansPanel(studies, AUDIT.width, "Width of p, n90"),
    meansPanel(studies, AUDIT.deep, DEEP, true),
  ];
  const spec = {
    ...shared(studies),
    id: "figure-cliff",
    title: "Where is the cliff, and does it move with size?",
    caption: `Means over prompts, on the whole vocabulary, with their 95% intervals. The cliff is taken to be the temperature at which half of the draws fall past rank ${DEEP_RANK}, between the two nearest that were recorded. p itself leaves up to 10% outside the plausible set, which is the leakage at T = 1.`,
  };
  if (studies.length === 0) return spec;
  return {
    ...spec,
    chart: { kind: "lines", axis: "temperature", columns: 3, panels },
    notes: [`The cliff: ${studies.map(({ label, analysis }) => `${label}, ${cliffOf(analysis)}`).join("; ")}.`],
  };
}

const RETEMPERED = [
  { title: DEEP, measured: AUDIT.deep, predicted: AUDIT.deepIf },
  { title: "Leakage at 90%", measured: AUDIT.leakage, predicted: AUDIT.retempered },
];

/** Both curves of one quantity. `source` is the index of the temperature whose traces are re-tempered. */
function curves(analysis: Analysis, { measured, predicted }: (typeof RETEMPERED)[number], source: number) {
  const foreseen = analysis.temperatures.map((applied): Point => {
    const of = { value: predicted(applied) };
    return { ...meanPoint(analysis.column(of, source)), mark: { of, temperature: analysis.temperatures[source] } };
  });
  return { found: meanPoints(analysis, { value: measured }), foreseen };
}

export function feedback(given: NamedStudy[]): FigureSpec {
  const all = labelled(given).map((study) => {
    const source = study.analysis.temperatures.findLastIndex((t) => t <= COHERENT);
    return { ...study, source, both: source < 0 ? [] : RETEMPERED.map((one) => curves(study.analysis, one, source)) };
  });
  const studies = all.filter(({ both }) => both[0]?.foreseen.every(({ n }) => n));
  const at = allTemperatures(studies);
  const panels = RETEMPERED.flatMap(({ title }, i) =>
    studies.map(
      (study): LinePanel => ({
        title: `${study.label}: ${title.toLowerCase()}`,
        x: at.map(String),
        at,
        format: percent,
        domain: [0, 1],
        lines: [
          { label: "measured", tone: study.tone, points: placed(study, at, study.both[i].found) },
          {
            label: `re-tempered from ${study.analysis.temperatures[study.source]}`,
            tone: "baseline",
            dashed: true,
            points: placed(study, at, study.both[i].foreseen),
          },
        ],
      }),
    ),
  );
  const notes = studies.map(({ label, analysis, both: [deep, leak] }) => {
    const gaps = deep.found.map(({ value }, t) => value - deep.foreseen[t].value || 0);
    const t = gaps.indexOf(Math.max(...gaps));
    const pair = ({ found, foreseen }: typeof deep) =>
      `${percent(found[t].value)} against ${percent(foreseen[t].value)}`;
    return `${label}: the gap is widest at T = ${analysis.temperatures[t]}, with ${pair(deep)} of draws past rank ${DEEP_RANK}. Leakage there is ${pair(leak)}.`;
  });
  const { lacks, ...source } = shared(all);
  const left = all.filter((study) => !studies.includes(study));
  return {
    ...source,
    id: "figure-feedback",
    title: "Cause and feedback: what does the model do to itself?",
    caption:
      "The dashed line applies each temperature to the logits of coherent text, so it shows what temperature alone would do. The solid line was really sampled there. The gap between them is what the model does to itself by reading its own draws. Leakage can fall below its prediction, because the plausible set that it is measured against widens too.",
    chart: panels.length
      ? { kind: "lines", axis: "temperature", columns: Math.min(3, studies.length), panels }
      : undefined,
    notes,
    lacks: [
      ...lacks,
      ...left.map(({ label }) => `${label} is left out: this needs a temperature up to ${COHERENT}, and at most 16.`),
    ],
  };
}
