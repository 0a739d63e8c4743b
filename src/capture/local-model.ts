import { type Dtype, modelIdentity } from "../models/card.ts";
import { type PreparedModel, prepareModel } from "../models/node/prepare.ts";
import { type Device, type Engine, loadEngine, loadTokenizer } from "../models/runtime/engine.ts";
import { PAGE_SIZE } from "../models/runtime/page-pool.ts";
import { checkEngine } from "../models/runtime/self-check.ts";
import type { Tokenizer } from "../models/runtime/tokenizer.ts";
import { withErrorContext } from "../util/errors.ts";
import { withByteProgress } from "../util/node/progress-bar.ts";
import type { Batches } from "./batches.ts";

/** A prepared model, with the user's name for it and the device to run it on. */
export interface LocalModel extends PreparedModel {
  name: string;
  device: Device;
}

/** Loads a model with room for so many `rows` of so many `positions`, and has it pass the self-check. */
export async function loadLocalModel(
  { name, path, card, device }: LocalModel,
  { rows, positions, threads }: Batches,
  tokenizer?: Tokenizer,
): Promise<Engine> {
  // A row that ends is freed only after its successor has started.
  const reservedPages = (rows + 1) * Math.ceil(positions / PAGE_SIZE);
  const engine = await withErrorContext(`${name} could not be loaded on ${device}`, () =>
    loadEngine(path, card, device, { tokenizer, reservedPages, threads }),
  );
  await withErrorContext(`${name} gives wrong numbers on ${device}`, () => checkEngine(engine));
  return engine;
}

/** A model for this machine. Its weights are not loaded yet, so that bad input is refused first. */
export async function prepareLocalModel(name: string, dtype: Dtype | undefined, device: Device) {
  const { path, card } = await withByteProgress((report) => prepareModel(name, dtype, report));
  const model: LocalModel = { name, path, card, device };
  const identity = { ...modelIdentity(card), device, vocabulary_size: card.vocabulary_size };
  return { model, identity, tokenizer: await loadTokenizer(path) };
}
