// Figures of studies with many temperatures, in the full scope: K changes at T = 1, and the head would jump with it.
import { greatest } from "d3-array";
import type { Analysis } from "../analysis/analysis.ts";
import { crossing, crossingInterval } from "../math/bootstrap.ts";
import { DEEP_RANK, DIAGNOSTIC } from "../metrics/diagnostics.ts";
import { MEAN_WIDTH } from "../metrics/paper-features.ts";
import { LEAST_IN_SWEEP } from "../study/listing.ts";
import { percent, plural } from "../util/format.ts";
import { comparesSweep, lineChart, meanPoint, meanPoints } from "./chart-data.ts";
import type { FigureInput, NamedStudy } from "./context.ts";
import { fixed, formatRange, scopeName } from "./format.ts";
import {
  allTemperatures,
  describeSetups,
  describeSources,
  findLengthLimit,
  type Labels,
  labelStudies,
  listAllCaveats,
  meansPanel,
  placePoints,
} from "./multi-study.ts";
import type { FigureSpec, LineKey, LinePanel } from "./spec.ts";

/** The hottest of the paper's temperatures at which text stays coherent. */
const COHERENT = 0.8;
const NO_SWEEP = `This needs a study with ${LEAST_IN_SWEEP} temperatures or more.`;

export const onlySweeps = (studies: NamedStudy[]) =>
  labelStudies(studies.filter(({ analysis }) => comparesSweep(analysis) && analysis.prompts.length > 0));
const nameSweep = (label: string, analysis: Analysis) => [label, describeSetups(analysis)].filter(Boolean).join(", ");
export const hasTail = ({ analysis }: NamedStudy) => analysis.variant === "full";

export function describeSweeps(studies: (NamedStudy & Labels)[]) {
  const lacks = studies.length > 0 ? listAllCaveats(studies) : [NO_SWEEP];
  return { scope: scopeName("full"), source: describeSources(studies), lacks };
}

function findCliff(study: NamedStudy & Labels) {
  const { analysis, label, tone } = study;
  const { temperatures } = analysis;
  const series = { value: DIAGNOSTIC.deep.id };
  const means = meanPoints(analysis, series).map((point) => point.value);
  const at = crossing(temperatures, means, 0.5);
  const interval = crossingInterval(temperatures, analysis.rows(series), 0.5)?.map((end) => fixed(end, 2));
  const place = Number.isNaN(at)
    ? "not within its temperatures"
    : `at T = ${fixed(at, 2)}${interval ? ` [${interval.join(", ")}]` : ""}`;
  return {
    at,
    tone,
    note: `${nameSweep(label, analysis)}: the cliff is ${place}, over texts of up to ${findLengthLimit(study)} tokens.`,
  };
}

export function cliff({ others }: FigureInput): FigureSpec {
  const studies = onlySweeps(others);
  const spec = {
    ...describeSweeps(studies),
    title: "There is no sweep to place a cliff in",
    caption: `Means over prompts, on the whole vocabulary, with their 95% intervals. The cliff, dotted, is the temperature at which half of the draws fall past rank ${DEEP_RANK}. A text takes time to come apart, so longer ones put it lower. p itself leaves up to 10% outside the plausible set, which is the leakage at T = 1.`,
  };
  if (studies.length === 0) return spec;
  const cliffs = studies.map(findCliff);
  const rules = cliffs.filter(({ at }) => !Number.isNaN(at));
  const among =
    studies.length > 1
      ? `, in ${rules.length < studies.length ? `${rules.length} of` : "each of"} ${plural(studies.length, "sweep")}`
      : "";
  const tailed = studies.filter(hasTail);
  const panels = [
    {
      ...meansPanel(studies, DIAGNOSTIC.deep.id, DIAGNOSTIC.deep.name, true),
      wide: true,
      rules,
    },
    meansPanel(tailed, DIAGNOSTIC.leakage.id, DIAGNOSTIC.leakage.name, true),
    meansPanel(tailed, MEAN_WIDTH, "Plausible set’s size at 90%"),
  ].filter(({ lines }) => lines.length > 0);
  const tailless = studies.filter((study) => !hasTail(study));
  return {
    ...spec,
    title:
      rules.length > 0
        ? `The cliff is at T = ${formatRange(rules.map(({ at }) => at))}${among}`
        : "No cliff lies within the recorded temperatures",
    chart: lineChart(2, panels),
    notes: cliffs.map(({ note }) => note),
    lacks: [...spec.lacks, ...tailless.map(({ label }) => `${label} has no tail, so only its ranks are drawn.`)],
  };
}

const RETEMPERED = [
  { measured: DIAGNOSTIC.deep, predicted: DIAGNOSTIC.deepIf },
  { measured: DIAGNOSTIC.leakage, predicted: DIAGNOSTIC.leakageIf },
];

/** Both curves of one quantity. `source` is the index of the temperature whose traces are re-tempered. */
function measureCurves(analysis: Analysis, { measured, predicted }: (typeof RETEMPERED)[number], source: number) {
  const foreseen = analysis.temperatures.map((applied) =>
    meanPoint(analysis, { value: predicted(applied).id }, source),
  );
  return { found: meanPoints(analysis, { value: measured.id }), foreseen };
}

export function feedback({ others }: FigureInput): FigureSpec {
  const all = onlySweeps(others).map((study) => {
    const source = study.analysis.temperatures.findLastIndex((t) => t <= COHERENT);
    return {
      ...study,
      source,
      both: source < 0 ? [] : RETEMPERED.map((one) => measureCurves(study.analysis, one, source)),
    };
  });
  const studies = all.filter(({ both }) => both[0]?.foreseen.every(({ n }) => n));
  const at = allTemperatures(studies);
  const nameSource = ({ analysis, source }: (typeof studies)[number]) =>
    `re-tempered from ${analysis.temperatures[source]}`;
  const keys: LineKey[] = [
    ...studies.map(({ label, tone }) => ({ label, tone })),
    ...[...new Set(studies.map(nameSource))].map((label): LineKey => ({ label, tone: "baseline", dashed: true })),
  ];
  const panels = RETEMPERED.map(
    ({ measured }, i): LinePanel => ({
      title: measured.name,
      wide: true,
      x: at.map(String),
      at,
      format: "percent",
      shares: true,
      keys,
      lines: studies.flatMap((study) => [
        { label: study.label, tone: study.tone, points: placePoints(study, at, study.both[i].found) },
        {
          label: `${study.label}, ${nameSource(study)}`,
          tone: study.tone,
          dashed: true,
          points: placePoints(study, at, study.both[i].foreseen),
        },
      ]),
    }),
  );
  const widest = studies.map(({ label, analysis, both: [deep, leak] }) => {
    const gaps = deep.found.map(({ value }, t) => value - deep.foreseen[t].value || 0);
    const t = gaps.indexOf(Math.max(...gaps));
    const pair = ({ found, foreseen }: typeof deep) =>
      `${percent(found[t].value)} against ${percent(foreseen[t].value)}`;
    const [name, temperature] = [nameSweep(label, analysis), analysis.temperatures[t]];
    return {
      gap: gaps[t],
      finding: `At T = ${temperature}, heat alone would send ${percent(deep.foreseen[t].value)} of draws past rank ${DEEP_RANK}; with feedback, ${percent(deep.found[t].value)} go there (${name})`,
      note: `${name}: the gap is widest at T = ${temperature}, with ${pair(deep)} of draws past rank ${DEEP_RANK}. Leakage there is ${pair(leak)}.`,
    };
  });
  const { lacks, ...source } = describeSweeps(all);
  const left = all.filter((study) => !studies.includes(study));
  return {
    ...source,
    title: greatest(widest, ({ gap }) => gap)?.finding ?? "There is no sweep to tell cause from feedback in",
    caption:
      "A dashed line applies each temperature to the logits of coherent text, so it shows what temperature alone would do. A solid line was really sampled there. The gap between them is what the model does to itself by reading its own draws. Leakage can fall below its prediction, because the plausible set that it is measured against widens too.",
    chart: lineChart(1, studies.length > 0 ? panels : []),
    notes: widest.map(({ note }) => note),
    lacks: [
      ...lacks,
      ...left.map(
        ({ label }) =>
          `${label} is left out: this needs a tail, a temperature up to ${COHERENT}, and at most 16 of them.`,
      ),
    ],
  };
}
