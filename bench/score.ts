// `thermoscope score` on texts of 1,000 tokens, beside PyTorch's forward pass over the same tokens.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { prepareLocalModel } from "../src/capture/local-model.ts";
import { startScoring } from "../src/capture/score.ts";
import type { TextJob } from "../src/capture/score-texts.ts";
import { LIVE_MODEL } from "../src/models/card.ts";
import { prepareModel } from "../src/models/node/prepare.ts";
import { loadTokenizer } from "../src/models/runtime/engine.ts";
import { BUNDLED_STUDY } from "../src/site/site-studies.ts";
import { openStudyFolder } from "../src/study/stores/node/folder.ts";
import { plural } from "../src/util/format.ts";
import { fetchCheckpoint, pythonFor } from "./peers.ts";
import { type BenchOptions, inScratch, thermoscope, timed, times } from "./support.ts";

const LENGTH = 1000;
const PROMPT = "Write a long story.";

/** The bundled study's texts, joined in fours of prompts so that each is long enough. */
async function joinTexts(count: number): Promise<string[]> {
  const study = await openStudyFolder(BUNDLED_STUDY);
  const texts = Array.from({ length: count }, async (_, i) => {
    const traces = await Promise.all(study.manifest.prompts.slice(4 * i, 4 * i + 4).map((one) => study.traces(one)));
    return traces.flatMap((own) => own.map(({ text }) => text)).join("\n\n");
  });
  return Promise.all(texts);
}

/** The seconds that these tokens take from when the first engine is ready, with no study written. */
async function timeReading(context: number[], texts: number[][]): Promise<number> {
  const { model, tokenizer } = await prepareLocalModel(LIVE_MODEL, undefined, "cpu");
  const jobs = texts.map((tokens, i): TextJob => ({ id: `${i}`, context, tokens, temperature: 1 }));
  const turns = await startScoring(model, jobs, tokenizer);
  const start = performance.now();
  for await (const _ of turns);
  return (performance.now() - start) / 1000;
}

async function compare(count: number, options: BenchOptions): Promise<void> {
  const context = (await loadTokenizer((await prepareModel(LIVE_MODEL)).path)).encodePrompt(PROMPT);
  const rows = (await joinTexts(count)).map((text, i) => JSON.stringify({ id: `text-${i}`, prompt: PROMPT, text }));
  await inScratch(async (folder) => {
    const [file, out, idsFile] = ["texts.jsonl", "study", "ids.json"].map((name) => join(folder, name));
    writeFileSync(file, rows.join("\n"));
    const own = thermoscope("score", "--model", LIVE_MODEL, "--texts", file, "--max-tokens", `${LENGTH}`, "--out", out);

    const study = await openStudyFolder(out);
    const traces = (await Promise.all(study.manifest.prompts.map((prompt) => study.traces(prompt)))).flat();
    const texts = traces.map(({ steps }) => steps.map(({ id }) => id));
    writeFileSync(idsFile, JSON.stringify(texts.map((tokens) => [...context, ...tokens])));
    const peer = timed(pythonFor(options), "bench/pytorch_score.py", await fetchCheckpoint(LIVE_MODEL), idsFile);

    const report = (what: string, ours: number, theirs: number) =>
      console.log(`  ${what}: ${ours.toFixed(1)} s, and PyTorch ${theirs.toFixed(1)} s: ${times(theirs / ours)}`);
    console.log(`${plural(count, "text")}, ${plural(texts.flat().length, "token")}`);
    report("once the model is loaded", await timeReading(context, texts), Number(peer.stdout));
    report("the whole command", own.seconds, peer.seconds);
  });
}

export default async function score(options: BenchOptions): Promise<void> {
  for (const count of [1, 12]) await compare(count, options);
}
