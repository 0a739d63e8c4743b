import type { Failure } from "../../study/manifest.ts";
import { addErrorContext, quote, withErrorContext } from "../../util/errors.ts";
import { shortHash } from "../../util/hash.ts";
import { asNumber, asObject, asString, isObject, type Json } from "../../util/json.ts";
import type { ClassifiedFile } from "../classify.ts";
import { readRecords } from "../records.ts";
import { NoTemperature, type ReadOptions, readTraceJson } from "../trace-jsonl/read.ts";
import { type Answer, eachItem, type Item } from "./answers.ts";
import { FaultyReply } from "./reply.ts";
import { readSettings } from "./settings.ts";
import { NO_CANDIDATES, SyntheticIds } from "./steps.ts";
import { Survey } from "./survey.ts";
import { buildTrace, type Ids, surveyAnswer } from "./traces.ts";

type Read = ReturnType<typeof readTraceJson> | Failure;

/** Reads files of traces and saved replies. Each file is surveyed before any is read. */
export class ReplyReader {
  private readonly requests = new Map<unknown, Json>();
  private readonly surveys = new Map<string, Survey>();
  private readonly ids: Ids;
  private readonly answered = new Set<unknown>();
  private readonly seen = new Set<string>();
  /** The replies that gave a trace, and those that failed a check. */
  private readonly counts = { sound: 0, unsound: 0 };
  private fault?: Error;
  hasReplies = false;

  /** `prompt` is that of the replies which state none. */
  constructor(
    isTaken: Ids["isTaken"],
    private readonly prompt?: string,
  ) {
    this.ids = { isTaken, tokens: new SyntheticIds() };
  }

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
        temperature: asNumber(readSettings(body).temperature),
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
        surveyAnswer(answer, this.findSurvey(answer));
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
      temperature: asNumber(settings.temperature ?? options.temperature),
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
        yield buildTrace(answer, this.findSurvey(answer), this.ids, options);
        this.counts.sound++;
      } catch (error) {
        if (!(error instanceof FaultyReply)) throw error;
        this.noteFault(place, error.message, error.message !== NO_CANDIDATES);
        yield { ...failed, cause: error.message };
      }
    }
  }
}
