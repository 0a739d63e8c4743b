import { readFile, stat } from "node:fs/promises";
import { located } from "../../core/errors.ts";
import { decodeText } from "../../study/lines.ts";

/** For prompts and rankings, which are read whole. */
const MAX_TEXT_BYTES = 100_000_000;

export async function readTextFile<T>(path: string, parse: (text: string) => T): Promise<T> {
  try {
    if ((await stat(path)).size > MAX_TEXT_BYTES) throw new Error("the file is larger than the limit of 100 MB");
    return parse(decodeText(await readFile(path)));
  } catch (error) {
    throw located(path, (error as NodeJS.ErrnoException).code === "ENOENT" ? "no such file" : error);
  }
}
