// Every text of a study, arranged for one picture. The page fills in the tokens' entropies, which are a file of their own.
import { descending, greatest, max, range, sum } from "d3-array";
import { isKnown } from "../math/aggregates.ts";
import { APART_AT, HELD_FOR } from "../metrics/apart.ts";
import { type Entropies, NATS_PER_STEP } from "../metrics/entropies.ts";
import { summaryValue, type TraceSummary } from "../metrics/summary.ts";
import { conditionName } from "../trace/condition.ts";
import { count, plural } from "../util/format.ts";
import type { Context } from "./context.ts";
import { fixed, NONE } from "./format.ts";
import type { FigureSpec, Table, TextPanel } from "./spec.ts";

/** The table gives the mean entropy in so many stretches of positions. */
const STRETCHES = 5;
/** The panel of texts that are samples of no condition. */
const OTHERS = "Other texts";

const heldFor = (trace: TraceSummary) => summaryValue(trace, HELD_FOR.id);
const lasting = (trace: TraceSummary) => (isKnown(heldFor(trace)) ? heldFor(trace) : trace.positions);

function arrangeTexts(name: string, traces: TraceSummary[]): TextPanel {
  const sorted = traces.toSorted((a, b) => descending(lasting(a), lasting(b)) || descending(a.positions, b.positions));
  return {
    name,
    texts: sorted.map(({ prompt_id, trace_id, positions }) => ({ prompt: prompt_id, trace: trace_id, positions })),
    known: traces.filter((trace) => isKnown(heldFor(trace))).length,
    cameApart: traces.filter((trace) => isKnown(summaryValue(trace, APART_AT.id))).length,
  };
}

function stateFinding(panels: TextPanel[]): string {
  const [known, cameApart] = [sum(panels, ({ known }) => known), sum(panels, ({ cameApart }) => cameApart)];
  if (known === 0) return "Without a tail, this study cannot tell where a text comes apart";
  if (cameApart === 0) return `Of ${plural(known, "text")}, none comes apart`;
  const failing = panels.filter((panel) => panel.cameApart > 0);
  const share = (panel: Pick<TextPanel, "known" | "cameApart">, where = "") =>
    `${count(panel.cameApart)} of ${plural(panel.known, "text")}${where} come${panel.cameApart === 1 ? "s" : ""} apart`;
  const worst = greatest(failing, (panel) => panel.cameApart / panel.known);
  if (failing.length > 1 || !worst || worst.known === known || worst.name === OTHERS)
    return share({ known, cameApart });
  return `${share(worst, ` at ${worst.name}`)}, and no other does`;
}

export function wholeStudy({ analysis }: Context): FigureSpec {
  const { listed, studyConditions, summaries } = analysis;
  const others = listed.length === studyConditions.length ? summaries.filter(({ condition }) => !condition) : [];
  const panels = [
    ...listed.map((one) => arrangeTexts(conditionName(one, studyConditions), analysis.samplesUnder(one).flat())),
    arrangeTexts(OTHERS, others),
  ].filter(({ texts }) => texts.length > 0);
  const tokens = sum(panels, ({ texts }) => sum(texts, ({ positions }) => positions));
  const tailless = sum(panels, ({ texts, known }) => texts.length - known);
  return {
    title: stateFinding(panels),
    caption: `Here are all ${plural(tokens, "token")}. A row is a text, read from left to right, and those that last longest are at the top. A text comes apart where the model has lost the thread for many tokens running.`,
    texts: panels,
    lacks:
      tailless > 0
        ? [`For ${plural(tailless, "text")} without a tail, the entropy is only that among the recorded candidates.`]
        : [],
  };
}

export const findLongest = (panels: TextPanel[]) =>
  max(panels, ({ texts }) => max(texts, ({ positions }) => positions)) ?? 1;

/** The mean entropy of the tokens from one position up to another, in nats. */
function averageStretch(texts: Uint8Array[], from: number, to: number): number {
  let steps = 0;
  let tokens = 0;
  for (const text of texts)
    for (let i = from, end = Math.min(to, text.length); i < end; i++, tokens++) steps += text[i];
  return (NATS_PER_STEP * steps) / tokens;
}

/** The picture in numbers. */
export function entropyTable(panels: TextPanel[], entropies: Entropies): Table {
  const longest = findLongest(panels);
  const length = Math.ceil(longest / STRETCHES);
  const starts = range(0, longest, length);
  const rows = panels.map(({ name, texts, known, cameApart }) => {
    const tokens = texts.flatMap(({ trace }) => entropies.get(trace) ?? []);
    const means = starts.map((start) => averageStretch(tokens, start, start + length));
    const cells = [
      name,
      count(texts.length),
      known > 0 ? count(cameApart) : NONE,
      ...means.map((one) => fixed(one, 1)),
    ];
    return cells.map((text) => ({ text }));
  });
  const stretches = starts.map((start) => ({
    label: `${count(start + 1)}–${count(Math.min(longest, start + length))}`,
    group: "Mean entropy in nats, over tokens",
  }));
  return {
    kind: "table",
    columns: [{ label: "condition" }, { label: "texts" }, { label: "come apart" }, ...stretches],
    rows,
  };
}
