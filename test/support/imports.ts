import { classifyFiles } from "../../src/importers/classify.ts";
import { importStudy } from "../../src/importers/import-study.ts";
import { traceLine } from "../../src/importers/trace-jsonl/write.ts";
import { folderStore } from "../../src/study/stores/node/folder.ts";
import { utf8 } from "../../src/util/strings.ts";

export function memoryStore(files = new Map()) {
  return {
    ...folderStore("memory"),
    read: async (path) => files.get(path),
    write: async (path, bytes) => void files.set(path, bytes),
    remove: async (path) => void files.delete(path),
  };
}

/** It comes in chunks that cut lines and characters. Anything but text or bytes is saved as a line of JSON. */
function chunkedFile(name: string, content) {
  const bytes =
    content instanceof Uint8Array
      ? content
      : utf8(typeof content === "string" ? content : `${JSON.stringify(content)}\n`);
  const size = bytes.length > 1e5 ? 1 << 16 : 97;
  const chunks = Array.from({ length: Math.ceil(bytes.length / size) }, (_, i) =>
    bytes.subarray(size * i, size * (i + 1)),
  );
  return {
    name,
    found: name.includes("/"),
    size: bytes.length,
    open: () => chunks,
    slice: async (a, b) => bytes.slice(a, b),
  };
}

/** Imports files, given by name, into memory. */
export async function importFiles(files: Record<string, unknown>, options = {}) {
  const sorted = await classifyFiles(Object.entries(files).map(([name, content]) => chunkedFile(name, content)));
  return importStudy(sorted, memoryStore(), options);
}

export const imported = async (files: Record<string, unknown>, options = {}) =>
  (await importFiles(files, options)).study;

export async function exported(study): Promise<string> {
  const vocabulary = await study.vocabulary();
  let out = "";
  for (const prompt of study.manifest.prompts) {
    for (const trace of await study.traces(prompt)) out += traceLine(prompt, trace, vocabulary);
  }
  return out;
}
