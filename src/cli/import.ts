import { createReadStream, statSync } from "node:fs";
import { at } from "../core/errors.ts";
import { checkTemperature } from "../core/limits.ts";
import { utf8 } from "../core/text.ts";
import { createFolder, withLock } from "../server/study-folder.ts";
import { importTraces } from "../study/import.ts";
import type { ReadOptions } from "../study/jsonl/read.ts";
import { RANKINGS_FILE } from "../study/manifest.ts";
import { rankingsCsv, readRankings } from "../study/rankings.ts";
import { Study } from "../study/reader.ts";
import { readTextFile } from "./support/files.ts";

interface ImportOptions {
  out: string;
  rankings?: string;
  temperature?: number;
  tokenizer?: string;
}

async function namesFrom(name: string | undefined): Promise<ReadOptions> {
  if (!name) return { vocabulary: new Map() };
  const [{ tokenizerFiles }, { Tokenizer }] = await Promise.all([
    import("../model/tokenizer-files.ts"),
    import("../engine/tokenizer.ts"),
  ]);
  const files = await tokenizerFiles(name);
  const tokenizer = at(name, () => Tokenizer.fromJson(files.tokenizer, files.config));
  const vocabulary = tokenizer.vocabulary();
  const known = new Set(vocabulary.keys());
  return { vocabulary, bytesOf: (id) => (known.has(id) ? tokenizer.bytesOf(id) : undefined) };
}

export async function importFiles(paths: string[], { out, rankings, temperature, tokenizer }: ImportOptions) {
  if (temperature !== undefined) at("--temperature", () => checkTemperature(temperature));
  for (const path of [...paths, rankings ?? []].flat()) {
    const stats = statSync(path, { throwIfNoEntry: false });
    if (!stats || stats.isDirectory())
      throw new Error(`${path}: ${stats ? "this is a folder; give the files in it" : "no such file"}`);
  }
  const files = paths.map((name) => ({ name, open: () => createReadStream(name, { highWaterMark: 1 << 20 }) }));
  const options = { ...(await namesFrom(tokenizer)), temperature };

  await withLock(out, () =>
    createFolder(out, async (store) => {
      const study = new Study(store, await importTraces(files, store, options));
      if (!rankings) return;
      const summaries = await study.summaries();
      const rows = await readTextFile(rankings, (csv) => readRankings(csv, summaries));
      await store.write(RANKINGS_FILE, utf8(rankingsCsv(rows)));
    }),
  );
  console.log(out);
}
