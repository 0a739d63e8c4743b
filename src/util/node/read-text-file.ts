import { readFile, stat } from "node:fs/promises";
import { addErrorContext } from "../errors.ts";
import { checkFileSize, decodeText, MAX_TEXT_MB } from "../lines.ts";

export async function readTextFile<T>(path: string, parse: (text: string) => T): Promise<T> {
  try {
    checkFileSize((await stat(path)).size, MAX_TEXT_MB);
    return parse(decodeText(await readFile(path)));
  } catch (error) {
    throw addErrorContext(path, (error as NodeJS.ErrnoException).code === "ENOENT" ? "no such file" : error);
  }
}
