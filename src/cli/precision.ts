import { availableParallelism } from "node:os";
import { least } from "d3-array";
import { precision as precisionTable } from "../figures/precision.ts";
import { mean } from "../math/aggregates.ts";
import { divergence } from "../math/divergence.ts";
import type { Dtype, GraphName } from "../models/card.ts";
import { prepareModel } from "../models/node/prepare.ts";
import { loadEngine } from "../models/runtime/engine.ts";
import type { Precision } from "../study/manifest.ts";
import { folderStore, openStudyFolder, withStudyLock } from "../study/stores/node/folder.ts";
import { StudyWriter } from "../study/writer.ts";
import { isSample } from "../trace/condition.ts";
import { readFraming } from "../trace/framing.ts";
import { PAPER_TEMPERATURES } from "../trace/trace.ts";
import { withByteProgress } from "../util/node/progress-bar.ts";
import { figureText } from "./figure-text.ts";

export async function precision(folder: string, { model: given, limit }: { model?: string; limit: number }) {
  const study = await openStudyFolder(folder);
  const { provenance, prompts, temperatures } = study.manifest;
  const [{ model = given, weights_sha256: weights }, second] = provenance;
  if (!model || !weights || second)
    throw new Error(`${folder}: this needs a study that was captured locally, not a server's or an import`);
  const temperature = least(temperatures, (t) => Math.abs(t - PAPER_TEMPERATURES[1])) ?? 0;
  const texts: { prompt: string; tokens: number[] }[] = [];
  for (const prompt of prompts.slice(0, limit)) {
    const trace = (await study.traces(prompt)).find((trace) => trace.temperature === temperature && isSample(trace));
    if (trace && prompt.text) texts.push({ prompt: prompt.text, tokens: trace.steps.map(({ id }) => id) });
  }
  if (texts.length === 0) throw new Error(`${folder}: it has no trace with its prompt`);

  /** The logits at every position of the texts. */
  async function read(dtype: Dtype, graph: GraphName, name: string): Promise<Float32Array[]> {
    const { path, card } = await withByteProgress((report) => prepareModel(name, dtype, report));
    if (card.weights_sha256 !== weights) throw new Error(`${name}: these are not the study's weights; give --model`);
    console.error(`Reading at ${dtype}…`);
    const { model, tokenizer, dispose } = await loadEngine(path, card, "cpu", {
      graph,
      threads: availableParallelism(),
    });
    const size = card.vocabulary_size;
    const positions: Float32Array[] = [];
    for (const { prompt, tokens } of texts) {
      const [row, context] = [model.open(), tokenizer.encodePrompt(prompt, readFraming(provenance[0]))];
      const [all] = await model.feed([{ row, tokens: [...context, ...tokens.slice(0, -1)] }], "all");
      model.free(row);
      for (let at = (context.length - 1) * size; at < all.length; at += size) positions.push(all.slice(at, at + size));
    }
    await dispose();
    return positions;
  }

  const name = given ?? model;
  const exact = await read("fp32", "paged", name);
  const from = (others: Float32Array[], t = 1) => mean(exact.map((logits, i) => divergence(logits, others[i], t)));
  const measured: Precision = {
    temperature,
    positions: exact.length,
    weights: {
      q8: from(await read("q8", "model", name)),
      q8_int8: from(await read("q8", "paged", name)),
      q4: from(await read("q4", "model", name)),
    },
    temperatures: Object.fromEntries(PAPER_TEMPERATURES.map((t) => [t, from(exact, t)])),
  };
  const manifest = await withStudyLock(folder, async () => {
    const { manifest } = await openStudyFolder(folder);
    return new StudyWriter(folderStore(folder), { ...manifest, precision: measured }).commit();
  });
  console.log(figureText(precisionTable([{ name: folder, manifest }])));
}
