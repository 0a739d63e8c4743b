import { Histogram } from "../../math/histogram.ts";
import { type Tail, toDepth } from "../../math/logits.ts";
import { rankLogits } from "../../math/token-order.ts";
import { countKept, plainSampler, type Sampler, truncates } from "../../trace/sampler.ts";
import { tokenName, type Vocabulary } from "../../trace/text.ts";
import { checkSpelling } from "../../trace/token-bytes.ts";
import { type Step, UNNAMED } from "../../trace/trace.ts";
import { utf8 } from "../../util/strings.ts";
import { MAX_ID, type StepJson } from "./schema.ts";
import { readLogit } from "./values.ts";

/** A few suppressed tokens leave a vocabulary whole. More unknown values than this share are a truncation. */
const MOST_SUPPRESSED = 0.01;

export interface StepContext {
  k?: number;
  fullVocabulary: boolean;
  /** The names seen so far, which this step adds to. */
  vocabulary: Vocabulary;
  /** A tokenizer's bytes for an id, where the file has only ids. */
  spellToken?: (id: number) => Uint8Array | undefined;
  /** Whether the values come after temperature. */
  tempered: boolean;
  /** Whether the trace lacks positions, whose text the next step's bytes then hold too. */
  hasGaps: boolean;
  /** The settings in force. */
  sampler: Sampler;
  /** How many placeholders and masks have been left out so far. */
  unknowns: number;
}

/** What values are multiplied by to make them raw. Nothing is divided by a greedy draw's 0, so its values are raw. */
const findScale = ({ tempered, sampler }: StepContext) => (tempered && sampler.temperature) || 1;

/** NaN stands for a placeholder or a mask. */
function checkLogits(values: unknown[], field: string, scale: number): Float64Array {
  const logits = new Float64Array(values.length);
  for (let i = 0; i < values.length; i++) logits[i] = (readLogit(values[i], field, i) ?? Number.NaN) * scale;
  return logits;
}

function checkIds(values: unknown[]): Int32Array {
  const ids = new Int32Array(values.length);
  for (let i = 0; i < values.length; i++) {
    const id = values[i];
    if (id !== null && !(typeof id === "number" && Number.isInteger(id) && id >= 0 && id <= MAX_ID)) {
      throw new Error(`ids[${i}] is ${JSON.stringify(id).slice(0, 30)}, not a token id`);
    }
    ids[i] = id ?? UNNAMED;
  }
  const sorted = ids.slice().sort();
  const twice = sorted.find((id, i) => id !== UNNAMED && id === sorted[i + 1]);
  if (twice !== undefined) throw new Error(`"ids" holds ${twice} twice`);
  return ids;
}

function readTail(json: NonNullable<StepJson["tail"]>, top: number, lastDepth: number, scale: number): Tail {
  if (json.logits.length !== json.counts.length) throw new Error("the tail's logits and counts differ in length");
  const logits = checkLogits(json.logits, "tail.logits", scale);
  if (logits.includes(Number.NaN)) throw new Error("the tail holds a placeholder or a mask");
  const depths = Int32Array.from(logits, (logit) => toDepth(logit, top));
  if (depths.some((depth, i) => depth < (i ? depths[i - 1] : lastDepth))) {
    throw new Error("the tail's logits must descend from the head's last");
  }
  return { depths, counts: Int32Array.from(json.counts) };
}

/** As `Histogram.record` gives it: `ids` are places in the step's lists. */
type Recorded = Pick<Step, "depth" | "rank" | "head" | "ids" | "tail">;

/** A step that lists only the top candidates. `drawn` is the sampled token's place, or −1 where it is hidden. */
function recordHead(
  json: StepJson,
  logits: Float64Array,
  drawn: number,
  k: number | undefined,
  context: StepContext,
): Recorded {
  const order = new Int32Array(logits.length).map((_, i) => i);
  if (logits.some((logit, i) => logit > logits[i - 1])) order.sort((a, b) => logits[b] - logits[a] || a - b);
  const top = logits[order[0]];
  const place = order.indexOf(drawn) + 1;
  const isLast = place === order.length;
  // With no `k`, a stated rank past the list still shows that its last candidate was appended.
  const size = Math.min(k ?? order.length, isLast && (json.rank ?? 0) > place ? place - 1 : order.length);
  if (size === 0) throw new Error("the step has no top candidate");
  const inHead = place > 0 && place <= size;
  const ids = order.slice(0, size);
  const head = ids.map((i) => toDepth(logits[i], top));
  const depth = drawn < 0 ? null : toDepth(logits[drawn], top);
  // A greedy draw took the first of the tokens that tie for the top.
  const stated = json.rank ?? (context.sampler.temperature === 0 && inHead && depth === 0 ? 1 : null);
  if (stated !== null && (inHead ? head[stated - 1] !== depth : stated <= size)) {
    throw new Error(`"rank" is ${stated}, which the logits contradict`);
  }
  if (json.tail && order.length > size + (inHead ? 0 : 1))
    throw new Error(`a step with a tail has more candidates than "k"`);
  const tail = json.tail ? readTail(json.tail, top, head[size - 1], findScale(context)) : undefined;
  // Among equal logits, the stated rank settles the drawn token's place.
  if (inHead && stated !== null) [ids[place - 1], ids[stated - 1]] = [ids[stated - 1], ids[place - 1]];
  return { depth, rank: stated ?? (inHead ? place : null), head, ids, tail };
}

/** Puts the head's names in the vocabulary, and returns those that it already has otherwise. */
function learnNames(tokens: unknown[], places: Int32Array, ids: Int32Array, drawnId: number, vocabulary: Vocabulary) {
  let names: Step["names"];
  places.forEach((place, i) => {
    const [id, name] = [ids[i], tokens[place]];
    if (name === null || id === UNNAMED || id === drawnId) return;
    if (typeof name !== "string") throw new Error(`tokens[${place}] is not text`);
    if (!vocabulary.has(id)) vocabulary.set(id, name);
    else if (vocabulary.get(id) !== name) names = Object.assign(names ?? {}, { [id]: name });
  });
  return names;
}

let histogram: Histogram | undefined;

/** The step's lists, checked, and without the candidates whose value is unknown. */
function readCandidates(json: StepJson, context: StepContext) {
  const logits = checkLogits(json.logits, "logits", findScale(context));
  if (!json.ids && !context.fullVocabulary) throw new Error(`"ids": missing`);
  const ids = json.ids ? checkIds(json.ids) : new Int32Array(logits.length).map((_, i) => i);
  const { tokens } = json;
  for (const [field, list] of Object.entries({ ids, tokens })) {
    if (list && list.length !== logits.length) {
      throw new Error(`"${field}" has ${list.length} entries, but "logits" has ${logits.length}`);
    }
  }
  const place = ids.indexOf(json.id);
  if (place < 0 && (context.fullVocabulary || !json.hidden)) {
    throw new Error(`the sampled token ${json.id} is not among "ids"`);
  }
  const text = json.token ?? tokens?.[place];
  if (!logits.includes(Number.NaN)) return { logits, ids, tokens, text };
  const isKnown = (_: unknown, i: number) => !Number.isNaN(logits[i]);
  const known = { logits: logits.filter(isKnown), ids: ids.filter(isKnown), tokens: tokens?.filter(isKnown), text };
  context.unknowns += logits.length - known.logits.length;
  return known;
}

export function readStep(json: StepJson, context: StepContext): Step {
  const { fullVocabulary, vocabulary, spellToken, sampler } = context;
  const k = json.k ?? context.k;
  const { logits, ids: allIds, tokens, text } = readCandidates(json, context);
  const drawn = allIds.indexOf(json.id);
  const isWhole = fullVocabulary && drawn >= 0 && logits.length >= (1 - MOST_SUPPRESSED) * json.logits.length;

  histogram ??= new Histogram();
  const whole = isWhole && k ? histogram.fill(logits) : undefined;
  const record = whole && k ? whole.record(drawn, k) : recordHead(json, logits, drawn, k, context);
  const ids = record.ids.map((place) => allIds[place]);
  let named = ids.length;
  if (ids.includes(UNNAMED)) while (named > 0 && [UNNAMED, json.id].includes(ids[named - 1])) named--;

  if (!json.bytes) checkSpelling(json.id, spellToken?.(json.id), text);
  const bytes = json.bytes
    ? Uint8Array.from(json.bytes)
    : (spellToken?.(json.id) ?? (typeof text === "string" && utf8(text)));
  if (!bytes) throw new Error(`"token": missing; for a file with only ids, give the model's tokenizer`);
  const names = tokens ? learnNames(tokens, record.ids, ids, json.id, vocabulary) : undefined;
  const own = context.hasGaps && tokens?.[drawn];
  const holdsMore = typeof own === "string" && /^[^\uFFFD]+$/.test(own) && own !== tokenName(bytes);
  return {
    id: json.id,
    bytes,
    ...record,
    ids: ids.subarray(0, named),
    headMass: json.head_mass ?? undefined,
    sampler: json.sampler ? plainSampler(json.sampler) : undefined,
    kept: json.kept ?? (whole && truncates(sampler) ? countKept(rankLogits(whole), sampler) : undefined),
    picked: json.picked || undefined,
    names: holdsMore ? { ...names, [json.id]: own } : names,
  };
}
