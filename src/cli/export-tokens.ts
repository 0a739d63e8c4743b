import { existsSync } from "node:fs";
import { appendFile, writeFile } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import { fileWriter, ParquetWriter, schemaFromColumnData } from "hyparquet-writer";
import type { Scope } from "../math/distribution.ts";
import { listStudyFiles, MANIFEST_FILE, RATER_FILES, studyCaveats } from "../study/manifest.ts";
import { runInThreads } from "../study/node/threads.ts";
import type { Study } from "../study/reader.ts";
import { openStudyFolder } from "../study/stores/node/folder.ts";
import { EMPTY_TOKEN_TABLE } from "../study/token-table.ts";
import { writeCsvRows } from "../util/csv.ts";
import { withErrorContext } from "../util/errors.ts";
import { replaceFile } from "../util/node/atomic-files.ts";

/** Measured values hardly repeat, so a search for repeats would only take time. */
const AS_THEY_ARE = { encoding: "PLAIN", codec: "UNCOMPRESSED" } as const;

async function writeAsParquet(path: string, study: Study, scope: Scope): Promise<void> {
  const schema = schemaFromColumnData({ columnData: EMPTY_TOKEN_TABLE });
  const parquet = new ParquetWriter({ writer: fileWriter(path), schema, statistics: false });
  for await (const columns of runInThreads(study, "tabulateTokens", [scope])) {
    const columnData = columns.map((column) => (column.type === "DOUBLE" ? { ...column, ...AS_THEY_ARE } : column));
    await parquet.write({ columnData, rowGroupSize: columns[0].data.length });
  }
  await parquet.finish();
}

async function writeAsCsv(path: string, study: Study, scope: Scope): Promise<void> {
  await writeFile(path, writeCsvRows([EMPTY_TOKEN_TABLE.map(({ name }) => name)]));
  for await (const lines of runInThreads(study, "writeTokenLines", [scope])) await appendFile(path, lines);
}

/** A study keeps its tokens' names in `tokens.parquet`, which is just what one would call this table. */
async function checkNotOfStudy(path: string): Promise<void> {
  if (!existsSync(join(dirname(path), MANIFEST_FILE))) return;
  const { manifest } = await openStudyFolder(dirname(path));
  const own = [...RATER_FILES, ...listStudyFiles(manifest).map((file) => file.path)];
  if (own.includes(basename(path).toLowerCase())) {
    throw new Error(`${path}: the study in that folder uses this name itself; choose another`);
  }
}

export async function exportTokens(folder: string, out: string, wanted?: Scope): Promise<void> {
  const study = await openStudyFolder(folder);
  await checkNotOfStudy(out);
  const scope = wanted ?? (study.lacksTail() ? "head" : "full");
  if (scope === "full" && study.lacksTail()) {
    throw new Error(`${folder}: the full scope needs the tail, which was not recorded; use --scope head`);
  }
  for (const note of studyCaveats(study.manifest)) console.error(note);
  const write = /\.csv$/i.test(out) ? writeAsCsv : writeAsParquet;
  await withErrorContext(out, () => replaceFile(out, (partial) => write(partial, study, scope)));
  console.error(`The metrics are in the ${scope} scope.`);
  console.log(out);
}
