import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { join, resolve } from "node:path";
import envPaths from "env-paths";
import { parseJson, validate } from "../../util/validate.ts";
import { CARD_FILE, type ModelCard, modelCardSchema } from "../card.ts";

export function cacheFolder(): string {
  return resolve(process.env.THERMOSCOPE_CACHE || envPaths("thermoscope", { suffix: "" }).cache);
}

/** Where prepared models are kept. */
export function modelsFolder(): string {
  return join(cacheFolder(), "models");
}

/** The card of the prepared model in `folder`, or undefined unless every file that it lists is there, whole. */
export function readCard(folder: string): ModelCard | undefined {
  try {
    const card = validate(modelCardSchema, parseJson(readFileSync(join(folder, CARD_FILE), "utf8")));
    const whole = Object.entries(card.files).every(([path, size]) => statSync(join(folder, path)).size === size);
    return whole ? card : undefined;
  } catch {
    return undefined;
  }
}

export function preparedModels(): ModelCard[] {
  const root = modelsFolder();
  if (!existsSync(root)) return [];
  return readdirSync(root).flatMap((name) => {
    const card = readCard(join(root, name));
    return card?.folder === name ? [card] : [];
  });
}
