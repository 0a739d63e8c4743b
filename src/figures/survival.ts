// How long texts last under each condition: as curves, beside the sweeps', and as a table with their diversity.
import { greatest, range, sum, ticks } from "d3-array";
import { meanDiversity, measureSurvival, type Survival } from "../analysis/outcomes.ts";
import { isKnown } from "../math/aggregates.ts";
import type { Interval } from "../math/bootstrap.ts";
import { APART_RULE, APART_STRETCH, HELD_FOR } from "../metrics/apart.ts";
import { conditionName } from "../trace/condition.ts";
import { groupBySetup } from "../trace/setups.ts";
import { count, plural } from "../util/format.ts";
import { lineChart, pointCell } from "./chart-data.ts";
import type { Context, FigureInput } from "./context.ts";
import { scopeName } from "./format.ts";
import { describeSources, labelSetup, labelStudies, listAllCaveats } from "./multi-study.ts";
import { type Cell, type FigureSpec, HEAT_TONES, type Line, type LinePanel, type Mark } from "./spec.ts";

const RULE = `A text comes apart at the start of ${APART_STRETCH}.`;
const BLIND_SPOT = "The rule misses loops, and nonsense that the model is sure of.";
const NOT_REACHED = "not reached";

const formatEnds = (interval?: Interval | null) =>
  interval ? `[${interval.map((end) => (Number.isFinite(end) ? count(end) : NOT_REACHED)).join(", ")}]` : undefined;
export const temperature = ({ condition }: Survival) => condition.sampler.temperature;
const listTemperatures = (all: Survival[]) => `T = ${all.map(temperature).join(", ")}`;

export function describeUnknown(all: Survival[], where = ""): string[] {
  const unknown = sum(all, ({ unknown }) => unknown);
  const note = `${where}${plural(unknown, "text")} left out, since it takes a tail to tell where one comes apart.`;
  return unknown > 0 ? [note] : [];
}

/** One model and cut, at each of its temperatures. */
interface Setup {
  title: string;
  survivals: Survival[];
  findMark(survival: Survival): Mark | undefined;
}

function listSetups({ study, others }: FigureInput) {
  const studies = labelStudies([study, ...others.filter(({ name }) => name !== study.name)]);
  const setups = studies.flatMap(({ name, label, analysis }) =>
    groupBySetup(analysis.listed).map(
      (conditions): Setup => ({
        title: labelSetup(label, conditions, analysis.listed),
        survivals: conditions.map((condition) => measureSurvival(analysis, condition)),
        findMark({ condition: { id } }) {
          const mark = { of: { value: HELD_FOR.id }, condition: id };
          if (name === study.name) return mark;
          // Of another study, only the compared conditions can list their prompts.
          return analysis.axis.find(id) < 0 ? undefined : { ...mark, study: name };
        },
      }),
    ),
  );
  return { studies, setups };
}

/** `heats` are the temperatures at which any text comes apart, so that one has the same colour in every panel. */
function drawSetup({ title, survivals, findMark }: Setup, heats: number[]): LinePanel[] {
  const seen = survivals.filter(({ curve }) => curve.length > 0);
  if (seen.length === 0) return [];
  const at = range(Math.max(2, ...seen.map(({ curve }) => curve.length)));
  // Past its last text a curve is unknown, unless none was left.
  const drawCurve = ({ curve, halfLife: { n } }: Survival) =>
    at.map((position) => ({ value: curve[position] ?? (curve.at(-1) === 0 ? 0 : Number.NaN), n }));
  const lines = seen
    .filter(({ cameApart }) => cameApart > 0)
    .map((survival): Line => {
      const heat = (heats.indexOf(temperature(survival)) + 1) / heats.length;
      return {
        label: listTemperatures([survival]),
        tone: HEAT_TONES[Math.ceil(heat * HEAT_TONES.length) - 1],
        points: drawCurve(survival),
        halfLife: isKnown(survival.halfLife.value) ? { ...survival.halfLife, mark: findMark(survival) } : undefined,
      };
    });
  // These would hide each other.
  const whole = seen.filter(({ cameApart }) => cameApart === 0);
  const longest = greatest(whole, ({ curve }) => curve.length);
  if (longest) lines.unshift({ label: listTemperatures(whole), tone: "baseline", points: drawCurve(longest) });
  const steps = { ticks: ticks(0, at.length - 1, 6).filter(Number.isInteger) };
  return [{ title, x: at.map(String), at, steps, format: "percent", domain: [0, 1], lines }];
}

function describeHalfLives({ title, survivals }: Setup): string[] {
  const seen = survivals.filter(({ curve }) => curve.length > 0);
  const reached = seen.filter(({ halfLife }) => isKnown(halfLife.value));
  const lasting = seen.filter((survival) => !reached.includes(survival));
  const parts = reached.map((survival) => {
    const { value, interval } = survival.halfLife;
    return [count(value), formatEnds(interval), `at ${listTemperatures([survival])}`].filter(Boolean).join(" ");
  });
  if (lasting.length > 0) parts.unshift(`${NOT_REACHED} at ${listTemperatures(lasting)}`);
  return parts.length > 0 ? [`${title}: the half-life in tokens is ${parts.join("; ")}.`] : [];
}

/** Of the setup that reaches the most half-lives. */
function stateHalfLives(setups: Setup[]): string {
  const findReached = ({ survivals }: Setup) => survivals.filter(({ halfLife }) => isKnown(halfLife.value));
  const setup = greatest(setups, (one) => findReached(one).length);
  const reached = setup ? findReached(setup) : [];
  if (!setup || reached.length === 0) return "No half-life is reached in what these texts can show";
  const ends = [...new Set([reached[0], reached[reached.length - 1]])];
  const parts = ends.map((end) => `${plural(end.halfLife.value, "token")} at ${listTemperatures([end])}`);
  return `Half of the texts have come apart after ${parts.join(", and after ")} (${setup.title})`;
}

export function survivalFigure(input: FigureInput): FigureSpec {
  const { studies, setups } = listSetups(input);
  const failing = setups.flatMap(({ survivals }) => survivals.filter(({ cameApart }) => cameApart > 0));
  const heats = [...new Set(failing.map(temperature))].sort((a, b) => a - b);
  const panels = setups.flatMap((setup) => drawSetup(setup, heats));
  const tooShort = setups.flatMap(({ title, survivals }) => {
    const short = survivals.filter(({ known, curve }) => known > 0 && curve.length === 0);
    return short.length > 0
      ? `${title}: no text at ${listTemperatures(short)} has the ${APART_RULE.window} tokens that it takes to tell.`
      : [];
  });
  return {
    title: stateHalfLives(setups),
    caption: `The share of texts that still hold together, by Kaplan and Meier’s estimator: one that ends early counts for as long as it is seen. ${RULE} The dot is the half-life, where half have come apart, and its 95% interval is in the notes. Grey is where none does. ${BLIND_SPOT}`,
    scope: scopeName("full"),
    source: describeSources(studies),
    chart: lineChart(Math.min(2, panels.length), panels, "tokens written"),
    notes: setups.flatMap(describeHalfLives),
    lacks: [
      ...setups.flatMap(({ title, survivals }) => describeUnknown(survivals, `${title}: `)),
      ...tooShort,
      ...(setups.length === 0 ? ["This needs texts that were sampled from start to end."] : []),
      ...listAllCaveats(studies),
    ],
  };
}

function survivalCells({ condition, known, cameApart, curve, halfLife: { value, interval } }: Survival): Cell[] {
  if (curve.length === 0) return [{ text: "unknown" }, { text: "unknown" }];
  const mark = { of: { value: HELD_FOR.id }, condition: condition.id };
  return [
    { text: count(cameApart), aside: `of ${count(known)}`, value: cameApart },
    isKnown(value) ? { text: count(value), aside: formatEnds(interval), value, interval, mark } : { text: NOT_REACHED },
  ];
}

export const NO_SAMPLES = "Diversity needs two samples of a prompt under one condition, which these prompts lack.";

export function halfLifeTable({ analysis }: Context): FigureSpec | undefined {
  const { listed } = analysis;
  if (listed.length === 0) return;
  const survivals = listed.map((condition) => measureSurvival(analysis, condition));
  const diversities = listed.map((condition) => meanDiversity(analysis, condition));
  const hasSamples = diversities.some(({ n }) => n > 0);
  const rows = survivals.map((survival, i): Cell[] => {
    const texts = survival.known + survival.unknown;
    return [
      { text: conditionName(survival.condition, listed) },
      { text: count(texts), value: texts },
      ...survivalCells(survival),
      ...(hasSamples ? [pointCell(diversities[i])] : []),
    ];
  });
  const labels = ["condition", "texts", "come apart", "half-life, tokens", ...(hasSamples ? ["diversity"] : [])];
  const known = survivals.filter(({ curve }) => curve.length > 0);
  const reached = known.filter(({ halfLife }) => isKnown(halfLife.value));
  return {
    title:
      known.length > 0
        ? `Half of the texts come apart under ${reached.length || "none"} of ${plural(known.length, "condition")}`
        : "Whether these texts come apart is unknown",
    caption:
      "The half-life is the number of tokens by which half of the texts have come apart. Diversity is one minus Self-BLEU between a prompt’s samples: 0 where they are copies, and 1 where they share no token. Nonsense is diverse too, so read the two together.",
    scope: scopeName("full"),
    chart: { kind: "table", columns: labels.map((label) => ({ label })), rows },
    lacks: [...describeUnknown(survivals), ...(hasSamples ? [] : [NO_SAMPLES])],
  };
}
