// Adds files of rankings and ratings to a study, or to what a browser keeps beside one.
import type { TraceSummary } from "../metrics/summary.ts";
import { joinRankings, RANKINGS } from "../study/rankings.ts";
import { formatRows, mergeRows, type RaterFile, type RaterRow, readAddedRows } from "../study/rater-file.ts";
import { RATINGS } from "../study/ratings.ts";
import type { Study } from "../study/reader.ts";
import type { StudySource, StudyStore } from "../study/store.ts";
import { appendRows, correctRows, loadRaterFile } from "../study/stored-rows.ts";
import { loadSummaries } from "../study/summaries.ts";
import { withErrorContext } from "../util/errors.ts";
import { decodeText, MAX_TEXT_MB } from "../util/lines.ts";
import { carryRows } from "./carried-rows.ts";
import type { ClassifiedFiles } from "./classify.ts";
import { blobFile, type InputFile, readWholeFile } from "./input.ts";

interface RowChanges<Row> {
  added: Row[];
  /** Rows that give an existing one another rank or score. */
  corrected: Row[];
  /** On the rows that were left out. */
  notes: string[];
}

/** What files of rankings, or of ratings, change in the `existing` ones. */
async function readRowChanges<Row extends RaterRow>(
  kind: RaterFile<Row>,
  files: InputFile[],
  summaries: TraceSummary[],
  existing: Row[],
  replace = false,
): Promise<RowChanges<Row>> {
  let merged = existing;
  const latest = new Map<string, Row>();
  const notes: string[] = [];
  for (const file of files) {
    const { rows, notes: leftOut } = await withErrorContext(file.name, async () =>
      readAddedRows(kind, decodeText(await readWholeFile(file, MAX_TEXT_MB)), summaries, merged, replace),
    );
    notes.push(...leftOut.map((note) => `${file.name}: ${note}`));
    for (const row of rows) latest.set(kind.key(row), row);
    merged = mergeRows(kind, merged, rows);
  }
  const update = (row: Row) => ({ ...row, [kind.value]: (latest.get(kind.key(row)) ?? row)[kind.value] });
  return {
    added: merged.slice(existing.length).map(update),
    corrected: existing.filter((row) => update(row)[kind.value] !== row[kind.value]).map(update),
    notes,
  };
}

/** How many rows were added and corrected, for each kind of file that was given. */
export type AddedRows = { kind: "rankings" | "ratings"; rows: number; corrected: number }[];

/** Adds rankings and ratings to a study, after those of any studies that were `merged` into it. If one file is refused, none is added. */
export async function importRaterFiles(
  files: ClassifiedFiles,
  study: Study,
  store: StudyStore,
  { merged = [], replace }: { merged?: StudySource[]; replace?: boolean } = {},
): Promise<{ added: AddedRows; notes: string[] }> {
  let loading: Promise<TraceSummary[]> | undefined;
  const summaries = () => {
    loading ??= loadSummaries(study);
    return loading;
  };
  const notes: string[] = [];
  async function read<Row extends RaterRow>(
    kind: "rankings" | "ratings",
    file: RaterFile<Row>,
    join: (lists: Row[][]) => Row[],
  ) {
    const carried = await carryRows(file, merged, summaries);
    notes.push(...carried.flatMap(({ setAside }) => setAside));
    const joined = join(carried.map(({ rows }) => rows));
    const given = [
      ...(joined.length > 0 ? [blobFile(new Blob([formatRows(file, joined)]), `the merged ${file.name}`)] : []),
      ...files[kind],
    ];
    if (given.length === 0) return [];
    const existing = await loadRaterFile(file, study, await summaries());
    const { added, corrected, ...rest } = await readRowChanges(file, given, await summaries(), existing.rows, replace);
    notes.push(...existing.setAside, ...rest.notes);
    async function write() {
      if (corrected.length > 0) await correctRows(file, study, store, await summaries(), corrected);
      await appendRows(file, store, added);
    }
    return [{ kind, rows: added.length, corrected: corrected.length, write }];
  }
  const changes = [
    ...(await read("rankings", RANKINGS, joinRankings)),
    ...(await read("ratings", RATINGS, (lists) => lists.flat())),
  ];
  for (const { write } of changes) await write();
  return { added: changes.map(({ write, ...counts }) => counts), notes };
}

/** What the files change in the rows that a browser keeps, its `own`. Those that the study has `stored` are out of reach. */
export async function readBrowserChanges<Row extends RaterRow>(
  file: RaterFile<Row>,
  given: InputFile[],
  summaries: TraceSummary[],
  { stored, own, replace }: { stored: Row[]; own: Row[]; replace?: boolean },
): Promise<RowChanges<Row>> {
  const changes = await readRowChanges(file, given, summaries, mergeRows(file, stored, own), replace);
  const fixed = new Set(stored.map(file.key));
  if (changes.corrected.some((row) => fixed.has(file.key(row)))) {
    throw new Error(
      `those rows are in the study's own ${file.name}. Drop the file on the page if you imported the study, or else run \`thermoscope import FILE --out STUDY --replace\``,
    );
  }
  return changes;
}
