import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";

/** The first program of one of these names on the PATH, or else in one of the further folders. */
export function findProgram(names: string[], further: string[] = []): string | undefined {
  const folders = [...(process.env.PATH ?? "").split(delimiter), ...further];
  return folders.flatMap((folder) => names.map((name) => join(folder, name))).find(existsSync);
}
