import { gzipSync } from "fflate";
import { isImported } from "../study/listing.ts";
import type { Manifest } from "../study/manifest.ts";
import { castOn, followRenames, RANKINGS, type StoredRanking } from "../study/rankings.ts";
import { RATINGS, type Rating, selectRatings } from "../study/ratings.ts";
import { Study } from "../study/reader.ts";
import type { StudyStore } from "../study/store.ts";
import { loadRaterFile } from "../study/stored-rows.ts";
import { browserFiles, namedStudySource } from "../study/stores/browser.ts";
import { loadSummaries } from "../study/summaries.ts";
import { errorMessage, isChangedRow } from "../util/errors.ts";
import { thinReports } from "../util/progress.ts";
import { type ClassifiedFiles, classifyFiles } from "./classify.ts";
import { areOnlyRaterFiles, type ImportOptions, importStudy } from "./import-study.ts";
import { blobFile } from "./input.ts";
import { type AddedRows, importRaterFiles, readBrowserChanges } from "./rater-files.ts";
import { FileLacksTemperature } from "./record-files.ts";

export interface Picked {
  file: Blob;
  /** With its folders, if it came with one. */
  path: string;
}

/** Rankings and ratings that the browser keeps apart from any study. */
interface OwnRows {
  rankings: StoredRanking[];
  ratings: Rating[];
}

export interface ImportRequest
  extends Pick<ImportOptions, "temperature" | "temperatures" | "prompt" | "values" | "replace"> {
  picked: Picked[];
  /** The name for a new study. */
  name: string;
  /** For rankings and ratings that come alone: the study on screen, its site, and the rows that this browser holds. */
  open: { name: string; base: string; own: OwnRows };
}

export type Imported =
  | { manifest: Manifest; notes: string[]; hasReplies: boolean }
  /** A site's study cannot be written to, so its new rows are handed back to `keep`. */
  | { added: AddedRows; notes: string[]; keep?: OwnRows }
  /** The message for a file that would change a rank or a score, which takes `replace`. */
  | { changes: string }
  | { lacksTemperature: string };

const browserStore = (name: string): StudyStore => ({
  ...browserFiles(name),
  gzip: (bytes) => gzipSync(bytes, { level: 3, mtime: 0 }),
});

async function readForSiteStudy(files: ClassifiedFiles, study: Study, held: OwnRows, replace?: boolean) {
  const summaries = await loadSummaries(study);
  const own = { rankings: castOn(held.rankings, summaries), ratings: selectRatings(held.ratings, summaries) };
  const kinds = (["rankings", "ratings"] as const).filter((kind) => files[kind].length > 0);
  const ranked = kinds.includes("rankings") ? (await loadRaterFile(RANKINGS, study, summaries)).rows : [];
  const rated = kinds.includes("ratings") ? (await loadRaterFile(RATINGS, study, summaries)).rows : [];
  const changes = {
    rankings: await readBrowserChanges(RANKINGS, files.rankings, summaries, {
      stored: followRenames(ranked, own.rankings),
      own: own.rankings,
      replace,
    }),
    ratings: await readBrowserChanges(RATINGS, files.ratings, summaries, { stored: rated, own: own.ratings, replace }),
  };
  const { rankings, ratings } = changes;
  return {
    added: kinds.map((kind) => ({ kind, rows: changes[kind].added.length, corrected: changes[kind].corrected.length })),
    notes: [...rankings.notes, ...ratings.notes],
    keep: { rankings: [...rankings.corrected, ...rankings.added], ratings: [...ratings.corrected, ...ratings.added] },
  };
}

async function addRaterFiles(
  files: ClassifiedFiles,
  open: ImportRequest["open"],
  replace?: boolean,
): Promise<Imported> {
  const study = await Study.open(namedStudySource(open.name, open.base));
  try {
    return await (isImported(open.name)
      ? importRaterFiles(files, study, browserStore(open.name), { replace })
      : readForSiteStudy(files, study, open.own, replace));
  } catch (error) {
    if (isChangedRow(error)) return { changes: errorMessage(error) };
    throw error;
  }
}

/** The import worker's one job. */
export async function importInBrowser(
  { picked, name, open, ...options }: ImportRequest,
  tell: NonNullable<ImportOptions["report"]>,
): Promise<Imported> {
  const files = await classifyFiles(picked.map(({ file, path }) => blobFile(file, path, path.includes("/"))));
  if (areOnlyRaterFiles(files)) return addRaterFiles(files, open, options.replace);
  const report = thinReports(tell);
  try {
    const { study, ...outcome } = await importStudy(files, browserStore(name), { ...options, report });
    return { manifest: study.manifest, ...outcome };
  } catch (error) {
    if (error instanceof FileLacksTemperature) return { lacksTemperature: error.file };
    throw error;
  }
}
