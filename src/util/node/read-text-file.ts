import { readFile, stat } from "node:fs/promises";
import { addErrorContext } from "../errors.ts";
import { checkTextSize, decodeText } from "../lines.ts";

export async function readTextFile<T>(path: string, parse: (text: string) => T): Promise<T> {
  try {
    checkTextSize((await stat(path)).size);
    return parse(decodeText(await readFile(path)));
  } catch (error) {
    throw addErrorContext(path, (error as NodeJS.ErrnoException).code === "ENOENT" ? "no such file" : error);
  }
}
