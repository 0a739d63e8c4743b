import { LogitLevels } from "../../math/distribution.ts";
import type { Doubt } from "../../study/caveats.ts";
import type { Failure } from "../../study/manifest.ts";
import { defaultTraceId } from "../../trace/condition.ts";
import { withoutPath } from "../../trace/provenance.ts";
import { keptAt, plainSampler } from "../../trace/sampler.ts";
import { rankInScope, type Trace } from "../../trace/trace.ts";
import { quote } from "../../util/errors.ts";
import { shortHash } from "../../util/hash.ts";
import { asNumber, asObject, asString, isObject, type Json } from "../../util/json.ts";
import { unusedName } from "../../util/strings.ts";
import { type ReadOptions, readTraceJson } from "../trace-jsonl/read.ts";
import type { Reply } from "./reply.ts";
import { readPrompt, readSampling, readSettings, readTemperature } from "./settings.ts";
import { findShape, readReplies } from "./shapes.ts";
import { replySteps, SyntheticIds } from "./steps.ts";

/** A record is a bare reply, or holds one beside its request. Batch output holds it one level further down. */
function unwrapBody(record: Json): Json {
  const inner = [record.response, record.reply].find(isObject) ?? record;
  return isObject(inner.body) ? inner.body : inner;
}

function findError(record: Json, body: Json): string | undefined {
  const error = record.error ?? body.error ?? (body.object === "error" ? body : undefined);
  const status = Number(asObject(record.response).status_code ?? 200);
  if (!error && status === 200 && record.response !== null) return undefined;
  return (asString(asObject(error).message ?? error) ?? "the request failed").slice(0, 200);
}

/** A cut that is worked out from a short head may seem to drop the very token that was drawn. */
export function widenCutsToDrawn({ steps }: Trace): void {
  const [{ sampler }] = steps;
  const scratch = new LogitLevels();
  for (const step of steps) {
    if (sampler && keptAt(step, sampler, scratch) < rankInScope(step, "head")) step.kept = rankInScope(step, "head");
  }
}

/** Reads saved replies as traces. It remembers what ties records together: a batch's requests, and a stream's pieces. */
export class ReplyReader {
  private readonly requests = new Map<unknown, unknown>();
  private readonly syntheticIds = new SyntheticIds();
  private readonly answered = new Set<unknown>();
  private readonly seen = new Set<string>();
  private pieces: Json[] = [];
  private unnamed = 0;

  constructor(private readonly isTaken: (traceId: string, model?: string) => boolean) {}

  /** A line of a batch's input file. */
  addRequest(record: unknown): void {
    const { custom_id: id, body } = asObject(record);
    if (typeof id !== "string" || !isObject(body)) throw new Error(`a batch's request needs "custom_id" and "body"`);
    if (this.requests.has(id)) throw new Error(`duplicate custom_id ${quote(id)}`);
    this.requests.set(id, body);
  }

  /** A batch's failures go to a file of their own, so without that they show only as requests with no reply. */
  unanswered(): Failure[] {
    return [...this.requests]
      .filter(([id]) => !this.answered.has(id))
      .map(([id, body]) => ({
        trace: `${id}`,
        temperature: asNumber(readTemperature(readSettings(body))),
        cause: "the request has no reply among the files",
      }));
  }

  /** Some servers' ids are short enough to repeat, so the text counts too. */
  private checkNew({ id, created }: Json, replies: Reply[]): void {
    if (typeof id !== "string" || created === undefined) return;
    const key = shortHash(JSON.stringify([id, created, replies.map(({ text }) => text)]));
    if (this.seen.has(key)) throw new Error(`duplicate reply ${quote(id)}`);
    this.seen.add(key);
  }

  checkEnded(): void {
    if (this.pieces.length > 0) throw new Error("the last reply is cut short: none of its pieces is done");
  }

  /** Each trace must be taken in before the next is asked for, so that ids stay apart. */
  *read(given: unknown, options: ReadOptions): Generator<ReturnType<typeof readTraceJson> | Failure> {
    const record = asObject(given);
    const body = unwrapBody(record);
    this.answered.add(record.custom_id);
    const cause = findError(record, body);
    if (cause !== undefined) {
      this.pieces = [];
      return yield { trace: asString(record.custom_id), cause };
    }
    const { continues } = findShape(body);
    if (!continues) this.checkEnded();
    if (continues?.(body)) return void this.pieces.push(body);
    const replies = readReplies(body, this.pieces.splice(0));

    const asked = record.request ?? this.requests.get(record.custom_id);
    const request = readSettings(asObject(asked).body ?? asked);
    // In SGLang's request, `text` is the prompt.
    const settings = { prompt: request.text, ...request, ...readSettings(body), ...readSettings(record) };
    const temperature = readTemperature(settings) ?? options.temperature;
    const failure = (cause: string) => ({
      trace: asString(record.custom_id),
      temperature: asNumber(temperature),
      cause,
    });
    this.checkNew(body, replies);
    if (replies.length === 0) yield failure("the reply is empty");
    const said: Json = typeof record.prompt === "string" ? { prompt: record.prompt } : settings;
    // A legacy request may hold a list of prompts, whose choices come in its order.
    const several =
      Array.isArray(said.prompt) && said.prompt.length > 1 && typeof said.prompt[0] !== "number"
        ? said.prompt
        : undefined;
    if (several && replies.length % several.length) throw new Error("its choices do not divide among its prompts");
    const ownId = record.prompt_id ?? readPrompt(said)?.id ?? record.custom_id ?? `reply-${++this.unnamed}`;
    for (const [i, reply] of replies.entries()) {
      const nth = several && Math.floor(((reply.index ?? i) * several.length) / replies.length);
      const prompt = readPrompt(nth === undefined ? said : { prompt: several?.[nth] });
      const prompt_id = nth === undefined ? ownId : record.prompt_id ? `${ownId}-${nth + 1}` : prompt?.id;
      if (reply.positions.length === 0 && (!reply.text || reply.finish === "content_filter")) {
        yield failure(`the reply is empty or a refusal${reply.finish ? `, and ended with ${reply.finish}` : ""}`);
        continue;
      }
      const sampling = readSampling(settings, reply, Boolean(asked || body.top_p));
      const sampler = { ...sampling.truncation, temperature: Number(temperature) };
      const model = reply.model && withoutPath(reply.model);
      const id = unusedName(defaultTraceId(`${prompt_id}`.trim(), sampler), (id) => this.isTaken(id, model));
      const header = { id, prompt_id, prompt: prompt?.text, family: record.family, temperature, model };
      yield this.buildTrace(reply, header, sampling, options);
    }
  }

  private buildTrace(reply: Reply, header: Json, sampling: ReturnType<typeof readSampling>, options: ReadOptions) {
    const { service, text, masked, merged } = reply;
    const tempered = options.values ? options.values === "tempered" : masked || service.tempered;
    const { k, steps, missing, end } = replySteps(reply, !tempered, this.syntheticIds, options.spellToken);
    if (sampling.truncation && steps.length > 0) {
      steps[0].sampler = plainSampler({ ...sampling.truncation, temperature: Number(header.temperature) });
      // Masked values have been through the cut already, so it must take no more of them.
      if (masked) for (const step of steps) step.kept = step.logits.filter((logit) => logit !== null).length;
    }
    const ownDoubts = [tempered === undefined && "unverified", merged && "merged", masked && "masked"] as const;
    const doubts: Doubt[] = [...ownDoubts.flatMap((doubt) => doubt || []), ...sampling.doubts];
    const provenance = { service: service.name, ...(doubts.length > 0 && { doubts }) };
    const json = { ...header, k, end, text, missing, provenance, values: tempered ? "tempered" : "raw", steps };
    const read = readTraceJson(json, options);
    widenCutsToDrawn(read.trace);
    return read;
  }
}
