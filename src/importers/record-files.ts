// Reads files of traces and saved replies into a collector.
import type { Failure } from "../study/manifest.ts";
import { addErrorContext, quote, withErrorContext } from "../util/errors.ts";
import { asNumber, asObject, isObject, type Json } from "../util/json.ts";
import type { ImportProgress } from "../util/progress.ts";
import type { ClassifiedFile, ClassifiedFiles } from "./classify.ts";
import { checkLimit, type TraceCollector } from "./collector.ts";
import { readRecords } from "./records.ts";
import { type Answer, type Defaults, readItems } from "./services/answers.ts";
import { readSettings } from "./services/settings.ts";
import { SyntheticIds } from "./services/steps.ts";
import { createSurveys } from "./services/survey.ts";
import { Tally } from "./services/tally.ts";
import { buildTrace } from "./services/traces.ts";
import { NoTemperature, type ReadOptions, readTraceJson } from "./trace-jsonl/read.ts";

/** Past this many prompts, the rest are counted before more is imported, so that too many are refused quickly. */
const MANY_PROMPTS = 2000;

export interface RecordOptions extends ReadOptions {
  /** By a file's name, in place of `temperature`. */
  temperatures?: Map<string, number | undefined>;
  /** The prompt of the replies that state none. */
  prompt?: string;
  report?(progress: ImportProgress): void;
}

/** A file that states no temperature. Importing can be tried again with one. */
export class FileLacksTemperature extends Error {
  constructor(
    readonly file: string,
    message: string,
  ) {
    super(message);
  }
}

/** The bodies in a batch's input files, by `custom_id`. */
async function readRequests(files: ClassifiedFile[]): Promise<Defaults["requests"]> {
  const requests = new Map<unknown, Json>();
  async function read(file: ClassifiedFile): Promise<void> {
    for await (const { record, error, line } of readRecords(file.open(), file.start)) {
      const refuse = (cause: unknown) => addErrorContext(`line ${line}`, cause);
      const { custom_id: id, body } = asObject(record);
      if (typeof id !== "string" || !isObject(body))
        throw refuse(error ?? `a batch's request needs "custom_id" and "body"`);
      if (requests.has(id)) throw refuse(`duplicate custom_id ${quote(id)}`);
      requests.set(id, body);
    }
  }
  for (const file of files) await withErrorContext(file.name, () => read(file));
  return requests;
}

async function* readFiles(files: ClassifiedFile[], requests: Defaults["requests"], given: RecordOptions) {
  for (const file of files) {
    const options = { ...given, temperature: given.temperatures?.get(file.name) ?? given.temperature };
    let isEmpty = true;
    try {
      for await (const item of readItems(readRecords(file.open(), file.start), { ...options, requests })) {
        // Trace JSONL is written for Thermoscope, so its author wants to hear of every fault.
        if ("faulty" in item && file.startsWithTraces) throw addErrorContext(`line ${item.line}`, item.faulty);
        isEmpty = false;
        yield { item, name: file.name, options };
      }
      if (isEmpty) throw new Error("the file holds no trace");
    } catch (error) {
      throw addErrorContext(file.name, error);
    }
  }
}

/** Runs `work`, and names the file and the line in whatever it throws. */
async function atLine(name: string, line: number, work: () => unknown): Promise<void> {
  try {
    await work();
  } catch (cause) {
    const error = addErrorContext(`${name}: line ${line}`, cause);
    throw cause instanceof NoTemperature ? new FileLacksTemperature(name, error.message) : error;
  }
}

/** A batch's failures go to a file of their own, so without that they show only as requests with no reply. */
const describeUnanswered = ([id, body]: [unknown, Json]): Failure => ({
  trace: `${id}`,
  temperature: asNumber(readSettings(body).temperature),
  cause: "the request has no reply among the files",
});

/** Files of replies are read twice: first to survey how their sources write values, and then to make the traces. */
export async function collectRecords(files: ClassifiedFiles, collector: TraceCollector, given: RecordOptions) {
  const requests = await readRequests(files.requests);
  const findSurvey = createSurveys();
  const promptIds = new Set<string>();
  const countPrompt = (id: unknown) => checkLimit("prompts", promptIds.add(`${id}`.trim()).size);

  async function survey(some: ClassifiedFile[]): Promise<void> {
    let surveyed = 0;
    for await (const { item, name } of readFiles(some, requests, given)) {
      given.report?.({ surveyed: ++surveyed });
      await atLine(name, item.line, () => {
        if ("traceJson" in item) countPrompt(asObject(item.traceJson).prompt_id);
        if (!("answer" in item)) return;
        countPrompt(item.answer.header.prompt_id);
        findSurvey(item.answer).add(item.answer);
      });
    }
  }
  await survey(files.records.filter(({ startsWithTraces }) => !startsWithTraces));

  const uncounted = files.records.filter(({ startsWithTraces }) => startsWithTraces);
  const unanswered = new Map(files.records.length > 0 ? requests : []);
  const ids = { isTaken: collector.has, syntheticIds: new SyntheticIds() };
  const tally = new Tally();
  for await (const { item, name, options } of readFiles(files.records, requests, given)) {
    await atLine(name, item.line, () => {
      const place = `${name}, line ${item.line}`;
      if ("traceJson" in item) return collector.add(readTraceJson(item.traceJson, options), place);
      unanswered.delete(item.label?.trace);
      const build = (answer: Answer) => buildTrace(answer, findSurvey(answer), ids, options);
      const read = tally.admit(item, `${name}: line ${item.line}`, build);
      return read && collector.add(read, place);
    });
    given.report?.({ traces: collector.size });
    if (collector.promptCount > MANY_PROMPTS) await survey(uncounted.splice(0));
  }
  const failed = [...tally.failed, ...[...unanswered].map(describeUnanswered)];
  return { failed, notes: tally.sumUp(), hasReplies: tally.kept > 0 };
}
