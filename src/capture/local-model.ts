import { availableParallelism } from "node:os";
import { type Dtype, modelIdentity } from "../models/card.ts";
import { prepareModel } from "../models/node/prepare.ts";
import { type Device, type Engine, loadEngine, loadTokenizer } from "../models/runtime/engine.ts";
import { PAGE_SIZE } from "../models/runtime/page-pool.ts";
import { checkEngine } from "../models/runtime/self-check.ts";
import { withErrorContext } from "../util/errors.ts";
import { withByteProgress } from "../util/node/progress-bar.ts";

/** A model for this process. Its weights wait for `load`, so that bad input is refused first. */
export async function prepareLocalModel(model: string, dtype: Dtype | undefined, device: Device) {
  const { path, card } = await withByteProgress((report) => prepareModel(model, dtype, report));
  const tokenizer = await loadTokenizer(path);

  /** With room for so many `rows` of so many `positions`. */
  async function load(rows: number, positions: number): Promise<Engine> {
    const settings = {
      tokenizer,
      reservedPages: rows * Math.ceil(positions / PAGE_SIZE),
      threads: availableParallelism(),
    };
    const engine = await withErrorContext(`${model} could not be loaded on ${device}`, () =>
      loadEngine(path, card, device, settings),
    );
    await withErrorContext(`${model} gives wrong numbers on ${device}`, () => checkEngine(engine));
    return engine;
  }

  return { card, tokenizer, identity: { ...modelIdentity(card), device, vocabulary_size: card.vocabulary_size }, load };
}
