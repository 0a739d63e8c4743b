import { existsSync, readdirSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import envPaths from "env-paths";
import type { ModelCard } from "../card.ts";
import { hasRightSize, readCard } from "./prepared-folder.ts";

export function cacheFolder(): string {
  return resolve(process.env.THERMOSCOPE_CACHE || envPaths("thermoscope", { suffix: "" }).cache);
}

/** Where prepared models are kept. */
export function modelsFolder(): string {
  return join(cacheFolder(), "models");
}

/** The path of every model in the cache, be it sound, damaged or outdated. */
export function listModelFolders(): string[] {
  const root = modelsFolder();
  const names = existsSync(root) ? readdirSync(root) : [];
  return names.filter((name) => !name.startsWith(".")).map((name) => join(root, name));
}

/** The current models whose files are all there. Their contents are checked when they are used. */
export function preparedModels(): ModelCard[] {
  return listModelFolders().flatMap((path) => {
    const card = readCard(path);
    if (card?.folder !== basename(path)) return [];
    return Object.keys(card.files).every((file) => hasRightSize(path, card, file)) ? [card] : [];
  });
}
