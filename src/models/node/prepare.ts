import { existsSync, readdirSync, realpathSync, statSync } from "node:fs";
import { mkdir, rm, writeFile } from "node:fs/promises";
import { basename, join, resolve } from "node:path";
import { isTransient } from "../../util/download.ts";
import { withErrorContext } from "../../util/errors.ts";
import { shortHash } from "../../util/hash.ts";
import { moveIntoPlace } from "../../util/node/atomic-files.ts";
import { withFileLock } from "../../util/node/file-lock.ts";
import type { ByteProgress } from "../../util/progress.ts";
import { CARD_FILE, type Dtype, type ModelCard } from "../card.ts";
import { listShards, SMALL_FILES } from "../convert/checkpoint.ts";
import { CONVERTER_VERSION, convertCheckpoint } from "../convert/convert.ts";
import { listModelFolders, modelsFolder } from "./cache.ts";
import { downloadCheckpoint } from "./download-checkpoint.ts";
import { checkHubId } from "./hub.ts";
import { findDamage, nameFolder, readCard, readRecipe, SOURCE_FILE } from "./prepared-folder.ts";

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

function hashRecipe(origin: unknown, dtype: Dtype, converter = CONVERTER_VERSION): string {
  return shortHash(JSON.stringify([origin, dtype, converter]));
}

const describeDamage = (files: string[]) => `${files.join(", ")} ${files.length > 1 ? "are" : "is"} damaged or missing`;

/** A prepared model that is given by its path. Its source may be far away, so it cannot be mended. */
async function openPrepared(path: string, wanted: Dtype | undefined): Promise<PreparedModel> {
  const refusal = (cause: string) => new Error(`${cause}; prepare this model again from its source`);
  const converter = readRecipe(path)?.converter ?? CONVERTER_VERSION;
  if (converter !== CONVERTER_VERSION) {
    throw refusal(`${converter < CONVERTER_VERSION ? "an older" : "a newer"} version of Thermoscope prepared it`);
  }
  const card = readCard(path);
  if (!card) throw refusal(describeDamage([CARD_FILE]));
  if (wanted && wanted !== card.dtype) throw new Error(`it was prepared as ${card.dtype}, not ${wanted}`);
  const damage = await findDamage(path, card);
  if (damage.length > 0) throw refusal(describeDamage(damage));
  return { path: resolve(path), card };
}

/** The cache's model of this recipe, with any of its files that are damaged. */
async function findCached(recipe: string) {
  for (const path of listModelFolders()) {
    const card = readCard(path);
    if (card?.recipe !== recipe || card.folder !== basename(path)) continue;
    return { model: { path, card }, damage: await findDamage(path, card) };
  }
}

/** Removes what this version of the converter, or an older one, made of the same checkpoint. */
async function removeReplaced(origin: unknown, dtype: Dtype): Promise<void> {
  for (const path of listModelFolders()) {
    const made = readRecipe(path);
    if (made && made.converter <= CONVERTER_VERSION && made.recipe === hashRecipe(origin, dtype, made.converter)) {
      await rm(path, { recursive: true, force: true });
    }
  }
}

/** Whether the network, the disk or the user stopped the work, and not something about the model. */
function isInterruption(error: unknown, signal?: AbortSignal): boolean {
  return signal?.aborted || isTransient(error) || "syscall" in Object(error);
}

async function prepare(
  name: string,
  wanted: Dtype | undefined,
  report: (progress: ByteProgress) => void,
  signal?: AbortSignal,
): Promise<PreparedModel> {
  const local = statSync(name, { throwIfNoEntry: false })?.isDirectory();
  if (local && existsSync(join(name, CARD_FILE))) return openPrepared(name, wanted);
  if (!local) checkHubId(name);
  const dtype = wanted ?? "q8";
  const origin = local ? fingerprint(name) : name;
  const recipe = hashRecipe(origin, dtype);
  const cached = await findCached(recipe);
  if (cached?.damage.length === 0) return cached.model;
  if (cached) console.error(`${cached.model.path}: ${describeDamage(cached.damage)}, so the model is prepared again`);

  // The model is made in a hidden folder and renamed when whole. A second process waits here for the first.
  const work = join(modelsFolder(), `.${shortHash(JSON.stringify(origin))}.partial`);
  const target = join(work, "converted");
  const remove = (path: string) => rm(path, { recursive: true, force: true });
  async function make() {
    await remove(target);
    await mkdir(work, { recursive: true });
    if (!local) await downloadCheckpoint(name, work, report, signal);
    const facts = await convertCheckpoint(local ? name : work, target, dtype, report);

    const described = { model: local ? basename(resolve(name)) : name, recipe, ...facts };
    const card = { folder: nameFolder(described), ...described };
    await writeFile(join(target, CARD_FILE), JSON.stringify(card, null, 2));
    await writeFile(join(target, SOURCE_FILE), JSON.stringify({ name: local ? resolve(name) : name, dtype }));
    const path = join(modelsFolder(), card.folder);
    await removeReplaced(origin, dtype);
    await remove(path);
    moveIntoPlace(target, path);
    await remove(work);
    return { path, card };
  }

  await mkdir(modelsFolder(), { recursive: true });
  return withFileLock(`${work}.lock`, { forever: true, minTimeout: 100, maxTimeout: 1000 }, async () => {
    signal?.throwIfAborted();
    const meanwhile = await findCached(recipe);
    if (meanwhile?.damage.length === 0) return meanwhile.model;
    return make().catch(async (error) => {
      const hasShards = existsSync(work) && readdirSync(work).some((file) => file.endsWith(".safetensors"));
      await remove(hasShards && isInterruption(error, signal) ? target : work);
      throw error;
    });
  });
}

/**
 * The prepared form of a Hub model or a local checkpoint, made now (8 bits by default) unless the cache holds it
 * intact. `signal` stops a download, and the next call goes on with it.
 */
export function prepareModel(
  name: string,
  dtype?: Dtype,
  report: (progress: ByteProgress) => void = () => {},
  signal?: AbortSignal,
): Promise<PreparedModel> {
  return withErrorContext(name, () => prepare(name, dtype, report, signal));
}
