// What replies show together about how their source writes its values. It does not depend on their order.
import { extent, mean, rollup } from "d3-array";
import { NoTemperature } from "../trace-jsonl/read.ts";
import type { Answer } from "./answers.ts";
import { findScale, hideFloor, rescale, type Scale, showsMasks } from "./checks.ts";
import type { Reply } from "./reply.ts";
import { entryName } from "./steps.ts";

/** The likeliest candidates of a first position, by name, as JSON. */
type Opening = string;
const COMPARED = 8;

/** Below these, in nats and as a share of the values' spread, a difference may be the noise between two batches. */
const NOISE = { nats: 0.25, share: 0.1 };

/** How far apart two lists of values are, apart from a constant. */
function compare(first: number[], second: number[]) {
  const [a, b] = [first, second].map((values) => values.map((value) => value - (mean(values) ?? 0)));
  const distance = Math.hypot(...a.map((value, i) => value - b[i]));
  const [sizeA, sizeB] = [Math.hypot(...a), Math.hypot(...b)];
  return { share: distance / (sizeA + sizeB), nats: distance / Math.sqrt(a.length), ratio: sizeA / sizeB };
}

/** Equal contexts have equal raw logits, so values that differ by the ratio of their temperatures are tempered. */
function vote(openings: Map<number, Opening>): "raw" | "tempered" | "neither" | undefined {
  const [cool = 1, hot = 1] = extent(openings.keys());
  const [a, b] = [cool, hot].map((t) => new Map<string, number>(JSON.parse(openings.get(t) ?? "[]")));
  const names = [...a.keys()].filter((name) => b.has(name));
  if (cool === hot || names.length < 3) return undefined;
  const list = (values: typeof a, factor: number) => names.map((name) => (values.get(name) ?? 0) * factor);
  const [raw, tempered] = [compare(list(a, 1), list(b, 1)), compare(list(a, 1), list(b, hot / cool))];
  const isClear = ({ share, nats }: typeof raw) => share > NOISE.share && nats > NOISE.nats;
  // Close temperatures make a small difference, which counts only if the other reading leaves next to none.
  const fitsBetter = (own: typeof raw, other: typeof raw) =>
    other.share > 0.02 && own.share < other.share / (isClear(other) ? 4 : 20);
  if (fitsBetter(raw, tempered)) return "raw";
  if (fitsBetter(tempered, raw)) return "tempered";
  const isMultiple = names.length > 3 && compare(list(a, 1), list(b, raw.ratio)).share < 0.02;
  return isClear(raw) && isClear(tempered) && isMultiple ? "neither" : undefined;
}

/** The evidence does not settle whether a source's values come after temperature, so the user must say. */
export class UnclearValues extends Error {}

/** A format masks candidates too, but before temperature. A bare reply that is JSON most likely had one. */
export const hasCutMasks = (reply: Reply, { doubts }: Answer) =>
  showsMasks(reply) && !doubts.includes("constrained") && !/^\s*[[{]/.test(reply.text ?? "");

/** The replies of one model from one kind of server. */
export class Survey {
  private readonly scales = new Set<Scale>();
  /** By context, and then by temperature. */
  private readonly openings = new Map<string, Map<number, Opening>>();
  private votes?: Map<ReturnType<typeof vote>, number>;
  /** Some reply's values have been through the cut that its request asked for. */
  showsCut = false;

  add(answer: Answer): void {
    if (answer.reply.supplied) return;
    if (answer.header.temperature === undefined) throw new NoTemperature();
    const scale = findScale(answer.reply);
    const reply = hideFloor(rescale(answer.reply, scale));
    if (scale) this.scales.add(scale);
    this.showsCut ||= !!answer.truncation && hasCutMasks(reply, answer);

    const known = reply.positions[0].top.filter(({ value }) => value !== null);
    const top = known.sort((a, b) => (b.value ?? 0) - (a.value ?? 0)).slice(0, COMPARED);
    const opening = JSON.stringify(top.map((entry) => [entryName(entry) ?? entry.id, entry.value]).reverse());
    const own = this.openings.get(answer.context) ?? new Map<number, Opening>();
    // Nothing is divided by a greedy draw's 0.
    const divisor = Number(answer.header.temperature) || 1;
    if (opening > (own.get(divisor) ?? "")) this.openings.set(answer.context, own.set(divisor, opening));
  }

  /** A reply that is too short to settle its own scale has that of the others. */
  chooseScale(own: Scale | undefined): Scale | undefined {
    if (own === "log2" && this.scales.has("ln")) return "ln";
    return own ?? (this.scales.size === 1 ? [...this.scales][0] : undefined);
  }

  /** Undefined where no prompt was answered at two temperatures that are far enough apart. */
  isTempered(): boolean | undefined {
    this.votes ??= rollup(this.openings.values(), ({ length }) => length, vote);
    const count = (kind: ReturnType<typeof vote>) => this.votes?.get(kind) ?? 0;
    const [raw, tempered, neither] = [count("raw"), count("tempered"), count("neither")];
    if (raw + tempered + neither === 0) return undefined;
    if (Math.max(raw, tempered) >= 0.75 * (raw + tempered + neither)) return tempered > raw;
    throw new UnclearValues(
      "a prompt's first values differ between its temperatures in a way that fits neither raw nor tempered values; check the temperatures, or give --values raw or --values tempered",
    );
  }
}

/** Gives a function from an answer to the survey of its source. */
export function createSurveys(): (answer: Answer) => Survey {
  const surveys = new Map<string, Survey>();
  return ({ reply, header }) => {
    const key = JSON.stringify([header.model, !!reply.service.tempered, !!reply.masked]);
    const survey = surveys.get(key) ?? new Survey();
    surveys.set(key, survey);
    return survey;
  };
}
