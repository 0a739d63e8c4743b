import { LogitLevels } from "../../math/distribution.ts";
import type { Doubt } from "../../study/caveats.ts";
import type { Failure } from "../../study/manifest.ts";
import { defaultTraceId } from "../../trace/condition.ts";
import { keptAt, plainSampler } from "../../trace/sampler.ts";
import { rankInScope, type Trace } from "../../trace/trace.ts";
import { addErrorContext, quote, withErrorContext } from "../../util/errors.ts";
import { shortHash } from "../../util/hash.ts";
import { asNumber, asObject, asString, isObject, type Json } from "../../util/json.ts";
import { unusedName } from "../../util/strings.ts";
import type { ClassifiedFile } from "../classify.ts";
import { readRecords } from "../records.ts";
import { NoTemperature, type ReadOptions, readTraceJson } from "../trace-jsonl/read.ts";
import { type Answer, eachItem, type Item } from "./answers.ts";
import { checkCandidates, checkMass, checkText, findScale, hideFloor, rescale, showsMasks } from "./checks.ts";
import { FaultyReply, type Reply } from "./reply.ts";
import { isConstrained, readSampling, readSettings, readTemperature } from "./settings.ts";
import { respell } from "./spellings.ts";
import { NO_CANDIDATES, replySteps, SyntheticIds } from "./steps.ts";
import { Survey } from "./survey.ts";

type Read = ReturnType<typeof readTraceJson> | Failure;

/** A cut that is worked out from a short head may seem to drop the very token that was drawn. */
export function widenCutsToDrawn({ steps }: Trace): void {
  const [{ sampler }] = steps;
  const scratch = new LogitLevels();
  for (const step of steps) {
    if (sampler && keptAt(step, sampler, scratch) < rankInScope(step, "head")) step.kept = rankInScope(step, "head");
  }
}

/** A format masks candidates too, but before temperature. A bare reply that is JSON most likely had one. */
const hasCutMasks = (reply: Reply, { request }: Answer) =>
  showsMasks(reply) && !isConstrained(request.settings) && !/^\s*[[{]/.test(reply.text ?? "");

/** Reads files of traces and saved replies. Each file is surveyed before any is read. */
export class ReplyReader {
  private readonly requests = new Map<unknown, Json>();
  private readonly surveys = new Map<string, Survey>();
  private readonly syntheticIds = new SyntheticIds();
  private readonly answered = new Set<unknown>();
  private readonly seen = new Set<string>();
  /** The replies that gave a trace, and those that failed a check. */
  private readonly counts = { sound: 0, unsound: 0 };
  private fault?: Error;
  hasReplies = false;

  /** `prompt` is that of the replies which state none. */
  constructor(
    private readonly isTaken: (traceId: string, model?: string) => boolean,
    private readonly prompt?: string,
  ) {}

  /** A batch's input file. */
  async readRequests(file: ClassifiedFile): Promise<void> {
    for await (const { record, line } of readRecords(file.open(), file.start)) {
      withErrorContext(`line ${line}`, () => {
        const { custom_id: id, body } = asObject(record);
        if (typeof id !== "string" || !isObject(body))
          throw new Error(`a batch's request needs "custom_id" and "body"`);
        if (this.requests.has(id)) throw new Error(`duplicate custom_id ${quote(id)}`);
        this.requests.set(id, body);
      });
    }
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

  private eachItem(file: ClassifiedFile, { temperature }: ReadOptions, use: Parameters<typeof eachItem>[2]) {
    return eachItem(file, { temperature, prompt: this.prompt, requests: this.requests }, use);
  }

  private findSurvey({ reply, header }: Answer): Survey {
    const key = JSON.stringify([header.model, !!reply.service.tempered, !!reply.masked]);
    const survey = this.surveys.get(key) ?? new Survey();
    this.surveys.set(key, survey);
    return survey;
  }

  async survey(file: ClassifiedFile, options: ReadOptions): Promise<void> {
    if (file.startsWithTraces) return;
    await this.eachItem(file, options, (item) => {
      for (const answer of "answers" in item ? item.answers : []) {
        if (answer.reply.positions.length === 0 || answer.reply.supplied) continue;
        if (answer.header.temperature === undefined) throw new NoTemperature();
        const [survey, scale] = [this.findSurvey(answer), findScale(answer.reply)];
        const reply = hideFloor(rescale(answer.reply, scale));
        survey.addScale(scale);
        survey.addOpening(reply, answer.context, Number(answer.header.temperature));
        survey.showsCut ||= !!readSampling(answer.request, reply).truncation && hasCutMasks(reply, answer);
      }
    });
  }

  async read(file: ClassifiedFile, options: ReadOptions, use: (read: Read, line: number) => Promise<void>) {
    await this.eachItem(file, options, async (item, line) => {
      if ("trace" in item) return use(readTraceJson(item.trace, options), line);
      this.hasReplies = true;
      for (const read of this.readItem(item, options, `${file.name}: line ${line}`)) await use(read, line);
    });
  }

  /** A few faulty replies are left out and counted. Where most fail a check, the source is at fault, and none is trusted. */
  checkMostAreSound(): void {
    if (this.fault && this.counts.sound < Math.max(1, this.counts.unsound)) throw this.fault;
  }

  private noteFault(place: string, cause: string, isUnsound: boolean): void {
    if (isUnsound ? this.counts.unsound++ === 0 : !this.fault) this.fault = addErrorContext(place, cause);
  }

  /** Some servers' ids are short enough to repeat, so the text counts too. */
  private checkNew({ id, created }: Json, answers: Answer[]): void {
    if (typeof id !== "string" || created === undefined) return;
    const key = shortHash(JSON.stringify([id, created, answers.map(({ reply }) => [reply.index, reply.text])]));
    if (this.seen.has(key)) throw new Error(`duplicate reply ${quote(id)}`);
    this.seen.add(key);
  }

  /** Each trace must be taken in before the next is asked for, so that ids stay apart. */
  private *readItem(item: Exclude<Item, { trace: unknown }>, options: ReadOptions, place: string): Generator<Read> {
    if ("failure" in item) {
      this.answered.add(item.failure.trace);
      if (item.isFault) this.noteFault(place, item.failure.cause, false);
      return yield item.failure;
    }
    const { settings } = item.request;
    const failed = {
      trace: asString(settings.custom_id),
      temperature: asNumber(readTemperature(settings) ?? options.temperature),
    };
    this.answered.add(settings.custom_id);
    this.checkNew(item.body, item.answers);
    if (item.answers.length === 0) yield { ...failed, cause: "the reply is empty" };
    for (const answer of item.answers) {
      const { positions, text, finish } = answer.reply;
      if (positions.length === 0 && (!text || finish === "content_filter")) {
        yield { ...failed, cause: `the reply is empty or a refusal${finish ? `, and ended with ${finish}` : ""}` };
        continue;
      }
      try {
        yield this.buildTrace(answer, options);
        this.counts.sound++;
      } catch (error) {
        if (!(error instanceof FaultyReply)) throw error;
        this.noteFault(place, error.message, error.message !== NO_CANDIDATES);
        yield { ...failed, cause: error.message };
      }
    }
  }

  /** Whether the values come after temperature: by the user's word, else by the evidence, else by the service's habit. */
  private isTempered(answer: Answer, hasMasks: boolean, { values }: ReadOptions): boolean | undefined {
    const { service, masked, supplied } = answer.reply;
    if (supplied) return false;
    if (values) return values === "tempered";
    const survey = this.findSurvey(answer);
    const shown = masked || (survey.isTempered() ?? (survey.showsCut || service.tempered || undefined));
    if (shown === undefined && hasMasks && ![0, 1, undefined].includes(asNumber(answer.header.temperature))) {
      throw new Error(
        "its candidates are masked as they are after sampling, so its values may come after temperature; give --values tempered or --values raw",
      );
    }
    return shown ?? service.tempered;
  }

  private buildTrace(answer: Answer, options: ReadOptions) {
    const scale = this.findSurvey(answer).chooseScale(findScale(answer.reply));
    const reply = respell(hideFloor(rescale(answer.reply, scale)));
    const hasMasks = hasCutMasks(reply, answer);
    const tempered = this.isTempered(answer, hasMasks, options);
    const masked = reply.masked || (hasMasks && tempered);
    checkCandidates(reply);
    // Dividing by a temperature above 1 may leave values that no longer add up to 1.
    if (!options.values && !tempered) checkMass(reply);
    const { k, steps, missing, end, tokens } = replySteps(reply, !tempered, this.syntheticIds, options.spellToken);
    checkText(reply, tokens);

    const { header, request } = answer;
    const sampling = readSampling(request, { ...reply, masked });
    const sampler = { ...sampling.truncation, temperature: Number(header.temperature) };
    if (sampling.truncation && steps.length > 0) {
      steps[0].sampler = plainSampler(sampler);
      // Masked values have been through the cut already, so it must take no more of them.
      if (masked) for (const step of steps) step.kept = step.logits.filter((logit) => logit !== null).length;
    }
    const ownDoubts = [tempered === undefined && "unverified", reply.merged && "merged", masked && "masked"] as const;
    const doubts: Doubt[] = [...ownDoubts.flatMap((doubt) => doubt || []), ...sampling.doubts];
    const provenance = { service: reply.service.name, ...(doubts.length > 0 && { doubts }) };
    const id = unusedName(defaultTraceId(`${header.prompt_id}`.trim(), sampler), (id) =>
      this.isTaken(id, header.model),
    );
    const [origin, values] = [reply.supplied ? "supplied" : "sampled", tempered ? "tempered" : "raw"];
    const json = { ...header, id, k, origin, end, text: reply.text, missing, provenance, values, steps };
    const read = readTraceJson(json, options);
    widenCutsToDrawn(read.trace);
    return read;
  }
}
