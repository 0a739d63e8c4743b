// A study's own rankings and ratings. People edit those files, so rows are added to them and the rest is left as it is.
import type { TraceSummary } from "../metrics/summary.ts";
import { appendCsvRows, setCsvCells } from "../util/csv-edit.ts";
import { withErrorContext } from "../util/errors.ts";
import { plural } from "../util/format.ts";
import { citeFault } from "../util/left-out.ts";
import { decodeText } from "../util/lines.ts";
import { utf8 } from "../util/strings.ts";
import { formatRows, type OwnFile, type RaterFile, type RaterRow, readRaterCsv, tabulateRows } from "./rater-file.ts";
import type { Study } from "./reader.ts";
import { parseNumber } from "./spreadsheet-cells.ts";
import type { StudySource, StudyStore } from "./store.ts";

/** The text keeps its byte order mark, without which Excel misreads it. */
async function readText(source: StudySource, name: string): Promise<string | undefined> {
  const bytes = await source.read(name);
  const decoder = new TextDecoder("utf-8", { fatal: true, ignoreBOM: true });
  return bytes && withErrorContext(`${source.name}/${name}`, () => decodeText(bytes, decoder));
}

async function readOwnFile<Row extends RaterRow>(file: RaterFile<Row>, study: Study, summaries: TraceSummary[]) {
  const text = await readText(study.source, file.name);
  const own: OwnFile = { isEarlier: !study.manifest.analysis_order, lines: new Map(), faults: [] };
  const rows = withErrorContext(`${study.source.name}/${file.name}`, () => {
    const read = text === undefined ? [] : file.read(text, summaries, [], { own });
    // Where nothing can be read, and not because the texts have changed, this is no file for this study.
    const foreign = read.length === 0 && own.faults.find(({ line }) => !line.cells.response);
    if (foreign) throw foreign.error;
    return read;
  });
  return { text, rows, ...own };
}

/** The rows that a study holds: none, if it has no such file. `setAside` tells of the lines that cannot be used. */
export async function loadRaterFile<Row extends RaterRow>(
  file: RaterFile<Row>,
  study: Study,
  summaries: TraceSummary[],
): Promise<{ rows: Row[]; setAside: string[] }> {
  const { rows, faults } = await readOwnFile(file, study, summaries);
  if (faults.length === 0) return { rows, setAside: [] };
  const example = citeFault(faults.map(({ error }) => error));
  return { rows, setAside: [`Set aside: ${plural(faults.length, "row")} of ${file.name}, ${example}.`] };
}

/** Adds rows that the study's file lacks. */
export async function appendRows<Row extends RaterRow>(file: RaterFile<Row>, store: StudyStore, rows: Row[]) {
  if (rows.length === 0) return;
  const text = await readText(store, file.name);
  const { titles, records } = tabulateRows(file, rows);
  const csv = text ? appendCsvRows(text, readRaterCsv(file, text), titles, records) : formatRows(file, rows);
  await store.write(file.name, utf8(csv));
}

/** Gives rows that the study's file has another rank or score. */
export async function correctRows<Row extends RaterRow>(
  file: RaterFile<Row>,
  study: Study,
  store: StudyStore,
  summaries: TraceSummary[],
  rows: Row[],
): Promise<void> {
  const { text, lines, rows: held } = await readOwnFile(file, study, summaries);
  if (!text) return;
  // An earlier release's ballot may count from 0, and a correction that counts from 1 must not be mixed into it.
  const shifted = held.filter(
    (row) => parseNumber(lines.get(file.key(row))?.cells[file.value] ?? "") !== row[file.value],
  );
  const values = new Map([...shifted, ...rows].map((row) => [lines.get(file.key(row))?.line, row[file.value]]));
  await store.write(file.name, utf8(setCsvCells(text, readRaterCsv(file, text), file.value, values)));
}
