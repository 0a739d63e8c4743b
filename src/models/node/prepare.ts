import { existsSync, realpathSync, statSync } from "node:fs";
import { mkdir, rename, rm, writeFile } from "node:fs/promises";
import { basename, join, resolve } from "node:path";
import { addErrorContext } from "../../util/errors.ts";
import { shortHash } from "../../util/hash.ts";
import { withFileLock } from "../../util/node/file-lock.ts";
import type { ByteProgress } from "../../util/progress.ts";
import { CARD_FILE, type Dtype, type ModelCard } from "../card.ts";
import { downloadCheckpoint, listShards, SMALL_FILES } from "../convert/checkpoint.ts";
import { CONVERTER_VERSION, convertCheckpoint } from "../convert/convert.ts";
import { modelsFolder, preparedModels, readCard } from "./cache.ts";
import { checkHubId } from "./hub.ts";

export interface PreparedModel {
  path: string;
  card: ModelCard;
}

/** Changes when any file of a local checkpoint does. */
function fingerprint(folder: string) {
  const stamps = [...SMALL_FILES, ...listShards(folder)].map((name) => {
    const stats = statSync(join(folder, name), { throwIfNoEntry: false });
    return [stats?.size, stats?.mtimeMs];
  });
  return [realpathSync(folder), stamps];
}

function hashRecipe(origin: unknown, dtype: Dtype): string {
  return shortHash(JSON.stringify([origin, dtype, CONVERTER_VERSION]));
}

function findPrepared(recipe: string): PreparedModel | undefined {
  const card = preparedModels().find((candidate) => candidate.recipe === recipe);
  return card && { path: join(modelsFolder(), card.folder), card };
}

async function prepare(name: string, wanted: Dtype | undefined, report: (progress: ByteProgress) => void) {
  const local = statSync(name, { throwIfNoEntry: false })?.isDirectory();
  if (local && existsSync(join(name, CARD_FILE))) {
    const card = readCard(name);
    if (!card) throw new Error("this prepared model is damaged; prepare it again from its source");
    if (wanted && wanted !== card.dtype) throw new Error(`it was prepared as ${card.dtype}, not ${wanted}`);
    return { path: resolve(name), card };
  }
  if (!local) checkHubId(name);
  const dtype = wanted ?? "q8";
  const recipe = hashRecipe(local ? fingerprint(name) : name, dtype);
  const ready = findPrepared(recipe);
  if (ready) return ready;

  // The model is made in a hidden folder and renamed when whole. A second process waits here for the first.
  const work = join(modelsFolder(), `.${recipe}.partial`);
  await mkdir(modelsFolder(), { recursive: true });
  async function make() {
    const madeMeanwhile = findPrepared(recipe);
    if (madeMeanwhile) return madeMeanwhile;
    await clear();
    await mkdir(work);
    if (!local) await downloadCheckpoint(name, work, report);
    const target = join(work, "converted");
    const facts = await convertCheckpoint(local ? name : work, target, dtype, report);

    const model = local ? basename(resolve(name)) : name;
    const label = basename(model).replace(/^\W|[^\w.-]/g, "_");
    const folder = `${label}-${dtype}-${shortHash(JSON.stringify([recipe, facts]), 8)}`;
    const card = { folder, model, recipe, ...facts };
    await writeFile(join(target, CARD_FILE), JSON.stringify(card, null, 2));
    const path = join(modelsFolder(), folder);
    await rm(path, { recursive: true, force: true });
    await rename(target, path);
    return { path, card };
  }
  const clear = () => rm(work, { recursive: true, force: true });
  return withFileLock(`${work}.lock`, { forever: true, maxTimeout: 1000 }, () => make().finally(clear));
}

/** The prepared form of a Hub model or a local checkpoint, made now (8 bits by default) unless the cache holds it. */
export function prepareModel(
  name: string,
  dtype?: Dtype,
  report: (progress: ByteProgress) => void = () => {},
): Promise<PreparedModel> {
  return prepare(name, dtype, report).catch((error) => {
    throw addErrorContext(name, error);
  });
}
