import type { Doubt } from "../../core/caveats.ts";
import { Distribution } from "../../core/distribution.ts";
import { quote } from "../../core/errors.ts";
import { keptAt, truncates } from "../../core/sampling.ts";
import { defaultTraceId, placeOf, type Trace } from "../../core/trace.ts";
import { type ReadOptions, readTraceJson } from "../jsonl/read.ts";
import type { Failure } from "../manifest.ts";
import { isObject, type Json, objectOf, type Reply, textOf, withoutPath } from "./reply.ts";
import { promptOf, samplingOf, settingsOf, temperatureOf } from "./settings.ts";
import { ollamaReply, repliesOf } from "./shapes.ts";
import { MadeUpIds, stepsOf } from "./steps.ts";

/** A record is a bare reply, or holds one beside its request. Batch output holds it one level further down. */
function bodyOf(record: Json): Json {
  const inner = [record.response, record.reply].find(isObject) ?? record;
  return isObject(inner.body) ? inner.body : inner;
}

function errorOf(record: Json, body: Json): string | undefined {
  const error = record.error ?? body.error ?? (body.object === "error" ? body : undefined);
  const status = objectOf(record.response).status_code ?? 200;
  if (!error && status === 200 && record.response !== null) return undefined;
  return (textOf(objectOf(error).message ?? error) ?? "the request failed").slice(0, 200);
}

/** A cut that is worked out from a short head may seem to drop the very token that was drawn. */
function keepDrawn({ steps }: Trace): void {
  const [{ sampler }] = steps;
  const scratch = new Distribution();
  for (const step of steps) {
    if (sampler && keptAt(step, sampler, scratch) < placeOf(step, "head")) step.kept = placeOf(step, "head");
  }
}

/** Reads saved replies as traces. It remembers what ties records together: a batch's requests, and a stream's pieces. */
export class ReplyReader {
  private readonly requests = new Map<unknown, unknown>();
  private readonly madeUp = new MadeUpIds();
  private pieces: Json[] = [];
  private unnamed = 0;

  constructor(private readonly isTaken: (traceId: string) => boolean) {}

  /** A line of a batch's input file. */
  addRequest(record: unknown): void {
    const { custom_id: id, body } = objectOf(record);
    if (typeof id !== "string" || !isObject(body)) throw new Error(`a batch's request needs "custom_id" and "body"`);
    if (this.requests.has(id)) throw new Error(`duplicate custom_id ${quote(id)}`);
    this.requests.set(id, body);
  }

  checkEnded(): void {
    if (this.pieces.length > 0) throw new Error("the last reply is cut short: none of its pieces is done");
  }

  /** Each trace must be taken in before the next is asked for, so that ids stay apart. */
  *read(given: unknown, options: ReadOptions): Generator<ReturnType<typeof readTraceJson> | Failure> {
    const record = objectOf(given);
    const body = bodyOf(record);
    const cause = errorOf(record, body);
    if (cause !== undefined) {
      this.pieces = [];
      return yield { trace: textOf(record.custom_id), cause };
    }
    const isOllama = typeof body.done === "boolean";
    if (isOllama) this.pieces.push(body);
    if (isOllama && !body.done) return;
    if (!isOllama) this.checkEnded();
    const replies = isOllama ? [ollamaReply(this.pieces.splice(0))] : repliesOf(body);

    const asked = record.request ?? this.requests.get(record.custom_id);
    const request = settingsOf(objectOf(asked).body ?? asked);
    // In SGLang's request, `text` is the prompt.
    const settings = { prompt: request.text, ...request, ...settingsOf(body), ...settingsOf(record) };
    const prompt = promptOf(typeof record.prompt === "string" ? { prompt: record.prompt } : settings);
    const prompt_id = record.prompt_id ?? prompt?.id ?? record.custom_id ?? `reply-${++this.unnamed}`;
    const temperature = temperatureOf(settings) ?? options.temperature;
    for (const reply of replies) {
      if (reply.positions.length === 0 && reply.text === "") {
        yield { trace: textOf(record.custom_id), cause: "the reply is empty" };
        continue;
      }
      const first = defaultTraceId(`${prompt_id}`.trim(), Number(temperature));
      let id = first;
      for (let n = 2; this.isTaken(id); n++) id = `${first}-${n}`;
      const header = { id, prompt_id, prompt: prompt?.text, family: record.family, temperature };
      yield this.traceOf(reply, header, samplingOf(settings, reply.service, Boolean(asked || body.top_p)), options);
    }
  }

  private traceOf(reply: Reply, header: Json, sampling: ReturnType<typeof samplingOf>, options: ReadOptions) {
    const { service, text } = reply;
    const tempered = options.values ? options.values === "tempered" : reply.tempered;
    const { k, steps, missing, end } = stepsOf(reply, !tempered, this.madeUp, options.bytesOf);
    // Masked values have been through the truncation already.
    const masked = reply.doubts?.includes("masked");
    const cuts = truncates(sampling.truncation) && !masked && steps.length > 0;
    if (cuts) steps[0].sampler = { ...sampling.truncation, temperature: Number(header.temperature) };
    const doubts: Doubt[] = [
      ...(tempered === undefined ? ["unverified" as const] : []),
      ...(reply.doubts ?? []),
      ...sampling.doubts.filter((doubt) => cuts || doubt !== "truncated"),
    ];
    const model = reply.model && withoutPath(reply.model);
    const provenance = { ...(model && { model }), service, ...(doubts.length > 0 && { doubts }) };
    const json = { ...header, k, end, text, missing, provenance, values: tempered ? "tempered" : "raw", steps };
    const read = readTraceJson(json, options);
    keepDrawn(read.trace);
    return read;
  }
}
