// A study of supplied texts, each read as the model's answer to its prompt.
import { sum } from "d3-array";
import { readTexts, type SuppliedText } from "../importers/texts.ts";
import type { Dtype } from "../models/card.ts";
import { contextFor, type Tokenizer } from "../models/runtime/tokenizer.ts";
import { Study } from "../study/reader.ts";
import { withStudyLock } from "../study/stores/node/folder.ts";
import type { Provenance } from "../trace/provenance.ts";
import { spellText } from "../trace/text.ts";
import { headSizeFor, type Step, type Trace } from "../trace/trace.ts";
import { quote, withErrorContext } from "../util/errors.ts";
import { count, plural } from "../util/format.ts";
import { duration, progressBar } from "../util/node/progress-bar.ts";
import { readTextFile } from "../util/node/read-text-file.ts";
import { planScoring } from "./batches.ts";
import { startEngines } from "./engine-threads.ts";
import { type LocalModel, prepareLocalModel } from "./local-model.ts";
import { checkOut, openExisting, openWriter } from "./out-folder.ts";
import { checkRoom, checkSameContexts, checkSameRelease, checkSameSettings, keptTraces } from "./resume.ts";
import { TraceSaver } from "./saver.ts";
import type { BatchTurn } from "./schedule.ts";
import type { TextJob } from "./score-texts.ts";
import { chooseFraming, type FramingOptions } from "./source.ts";

export interface ScoreOptions extends FramingOptions {
  model: string;
  texts: string;
  out: string;
  maxTokens?: number;
  dtype?: Dtype;
}

interface PlannedText extends TextJob, Omit<SuppliedText, "text"> {
  /** What the context spells. */
  contextText: string;
  /** It is `length` if `--max-tokens` left some of the text out. */
  end: "length" | "supplied";
}

function encode(
  { text, ...rest }: SuppliedText,
  tokenizer: Tokenizer,
  limit: number,
  options: ScoreOptions,
): PlannedText {
  const context = contextFor(tokenizer, limit, rest.prompt.text, 1, chooseFraming(options));
  const contextText = tokenizer.spellTokens(context);
  const { maxTokens = Number.POSITIVE_INFINITY } = options;
  // One more than is wanted, to see whether there is more.
  const start = tokenizer.encodeText(text, { name: "text", most: maxTokens + 1, before: contextText });
  const tokens = start.slice(0, maxTokens);
  const room = limit - context.length;
  if (tokens.length > room) {
    throw new Error(
      `the text has ${tokens.length} tokens to read, and after its prompt the model has room for ${room}; lower that with --max-tokens`,
    );
  }
  return { ...rest, context, contextText, tokens, end: tokens.length < start.length ? "length" : "supplied" };
}

function buildTrace(job: PlannedText, steps: Step[], provenance: Provenance): Trace {
  const { id, prompt, temperature, contextText: context, end } = job;
  const [k, text] = [headSizeFor(temperature), spellText({ steps, end })];
  return { id, promptId: prompt.id, temperature, k, origin: "supplied", end, context, text, provenance, steps };
}

/** Refuses an id that the study has for another text, since ratings go by id. */
async function checkSameTexts(study: Study, planned: PlannedText[]): Promise<void> {
  const jobs = new Map(planned.map((job) => [job.id, job]));
  for await (const { traces } of study.eachPrompt({ ids: true, tail: true })) {
    for (const { id, promptId, temperature, steps } of traces) {
      const job = jobs.get(id);
      if (!job) continue;
      const differs =
        (job.prompt.id !== promptId && "prompt") ||
        (job.temperature !== temperature && "temperature") ||
        (`${job.tokens}` !== `${steps.map((step) => step.id)}` && "text");
      if (differs)
        throw new Error(`it has ${quote(id)} with another ${differs}; change that id, or choose another --out`);
    }
  }
}

/** What can be kept of a study that was begun before. Anything that would mix unlike texts is refused. */
async function resume(
  existing: Study,
  planned: PlannedText[],
  provenance: Provenance,
  { out, maxTokens }: ScoreOptions,
) {
  const { manifest, source } = existing;
  const prompts = planned.map(({ prompt }) => prompt);
  withErrorContext(out, () => {
    checkSameSettings(manifest, { ...provenance, max_tokens: maxTokens }, [], prompts);
  });
  const kept = await keptTraces(existing, planned);
  await withErrorContext(out, async () => {
    checkSameContexts(kept.contexts, planned);
    await checkSameTexts(new Study(source, kept.manifest), planned);
    const missing = planned.filter(({ id }) => !kept.ids.has(id));
    if (missing.length > 0) checkSameRelease(manifest, provenance);
    checkRoom(kept.manifest, missing);
  });
  return kept;
}

/** Resolves once an engine is ready, to the turns of all that read these texts. */
export function startScoring(model: LocalModel, jobs: TextJob[], tokenizer: Tokenizer) {
  const shares = jobs.map((job) => [job]);
  return startEngines({ task: "score", model, batches: planScoring(model.card, jobs), shares }, tokenizer);
}

/** Saves the texts in their file's order, whichever engine ends first, so that a study is the same on any number of cores. */
async function saveTurns(
  turns: AsyncIterable<BatchTurn>,
  jobs: PlannedText[],
  saver: TraceSaver,
  provenance: Provenance,
) {
  const total = sum(jobs, ({ tokens }) => tokens.length);
  const start = performance.now();
  const seconds = () => (performance.now() - start) / 1000;
  const bar = progressBar("Scoring {bar} {texts} texts | {rate} tokens/s | {left} left");
  const unsaved = new Map<string, Step[]>();
  let [saved, read] = [0, 0];
  bar.start(total, 0, { texts: `0/${jobs.length}`, rate: "?", left: "?" });
  try {
    for await (const { tokens, ended } of turns) {
      for (const { id, steps } of ended) unsaved.set(id, steps);
      for (let job = jobs[saved]; job && unsaved.has(job.id); job = jobs[++saved]) {
        const trace = buildTrace(job, unsaved.get(job.id) as Step[], provenance);
        unsaved.delete(job.id);
        await saver.take({ ended: [{ prompt: job.prompt, trace }] });
      }
      read += tokens;
      const rate = read / seconds();
      bar.update(read, {
        texts: `${saved}/${jobs.length}`,
        rate: Math.round(rate),
        left: duration((total - read) / rate),
      });
    }
  } finally {
    bar.stop();
    await saver.flush();
  }
  console.error(`Scored ${plural(saved, "text")}, ${plural(read, "token")}, in ${duration(seconds())}.`);
}

export async function score(options: ScoreOptions): Promise<void> {
  const { out, maxTokens } = options;
  const texts = await readTextFile(options.texts, (content) => readTexts(options.texts, content));
  checkOut(out);
  const { model, tokenizer, identity } = await prepareLocalModel(options.model, options.dtype, "cpu");
  const framing = chooseFraming(options);
  const provenance = { ...identity, ...(maxTokens && { max_tokens: maxTokens }), ...framing };
  withErrorContext("--system", () => tokenizer.checkFraming(framing));
  const planned = texts.map((text) =>
    withErrorContext(`${options.texts}: ${text.place}`, () =>
      encode(text, tokenizer, model.card.context_length, options),
    ),
  );
  const cut = planned.filter(({ end }) => end === "length").length;
  if (maxTokens && cut > 0) {
    console.error(
      `--max-tokens cuts ${count(cut)} of ${plural(planned.length, "text")} to ${plural(maxTokens, "token")}.`,
    );
  }

  await withStudyLock(out, async () => {
    const existing = await openExisting(out);
    const kept = existing && (await resume(existing, planned, provenance, options));
    const jobs = planned.filter(({ id }) => !kept?.ids.has(id));
    if (kept)
      console.error(
        `${count(planned.length - jobs.length)} of ${plural(planned.length, "text")} had been scored already.`,
      );
    const turns = jobs.length > 0 ? await startScoring(model, jobs, tokenizer) : undefined;
    const { writer, manifest } = await openWriter(out, {
      kept: kept?.manifest,
      start: { provenance: [provenance] },
      order: planned.map(({ prompt }) => prompt.id),
      vocabulary: turns && tokenizer.vocabulary(),
    });
    if (turns) await saveTurns(turns, jobs, new TraceSaver(out, writer, manifest, jobs), provenance);
    await writer.finish();
  });
  console.log(out);
}
