import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import * as z from "zod/mini";
import { withErrorContext } from "../../util/errors.ts";
import { parseJson, validate } from "../../util/validate.ts";
import { readDecoderShape, readStopIds } from "./config.ts";
import { ropeFrequencies } from "./rope.ts";

const INDEX = "model.safetensors.index.json";
export const TOKENIZER_FILES = ["tokenizer.json", "tokenizer_config.json", "chat_template.jinja"];
export const SMALL_FILES = ["config.json", "generation_config.json", INDEX, ...TOKENIZER_FILES];

const object = z.record(z.string(), z.unknown());
const shardName = z.string().check(z.regex(/^\w[\w.-]*\.safetensors$/, "must name a safetensors file in this folder"));

function readJson<T>(folder: string, file: string, read: (json: unknown) => T, ifMissing?: T): T {
  const path = join(folder, file);
  if (existsSync(path))
    return withErrorContext(file, () => read(parseJson(new TextDecoder().decode(readFileSync(path)))));
  if (ifMissing === undefined) throw new Error(`it has no ${file}`);
  return ifMissing;
}

export function readConfig(folder: string) {
  return readJson(folder, "config.json", (json) => {
    const shape = readDecoderShape(json);
    // Refuses an unknown rope scaling now, before any weights are fetched.
    ropeFrequencies(shape);
    const stopIds = readJson(folder, "generation_config.json", readStopIds, []);
    return { json: validate(object, json), shape, stopIds: [...new Set([...stopIds, ...readStopIds(json)])] };
  });
}

/** The tokenizer's two files. transformers.js looks for the chat template in the second, so it is put there. */
export function readTokenizer(folder: string) {
  const tokenizer = readJson(folder, "tokenizer.json", (json) => validate(object, json));
  const config = readJson(folder, "tokenizer_config.json", (json) => validate(object, json), {});
  const template = join(folder, "chat_template.jinja");
  if (existsSync(template)) config.chat_template = readFileSync(template, "utf8");
  return { tokenizer, config };
}

/** The names of the safetensors files, sorted. */
export function listShards(folder: string): string[] {
  const schema = z.object({ weight_map: z.record(z.string(), shardName) });
  const list = (json: unknown) => [...new Set(Object.values(validate(schema, json).weight_map))].sort();
  return readJson(folder, INDEX, list, ["model.safetensors"]);
}
