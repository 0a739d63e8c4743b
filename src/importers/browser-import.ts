import { gzipSync } from "fflate";
import { isImported } from "../study/listing.ts";
import type { Manifest } from "../study/manifest.ts";
import { castOn, RANKINGS, type StoredRanking } from "../study/rankings.ts";
import { loadRows, type RaterFile, type RaterRow } from "../study/rater-file.ts";
import { RATINGS, type Rating, selectRatings } from "../study/ratings.ts";
import { Study } from "../study/reader.ts";
import type { StudyStore } from "../study/store.ts";
import { browserFiles, namedStudySource } from "../study/stores/browser.ts";
import { loadSummaries } from "../study/summaries.ts";
import { type ClassifiedFiles, classifyFiles } from "./classify.ts";
import {
  type AddedRows,
  FileLacksTemperature,
  type ImportOptions,
  importRaterFiles,
  importStudy,
  onlyRaterFiles,
} from "./import-study.ts";
import { blobFile, type InputFile } from "./input.ts";
import { readAddedRows } from "./rater-files.ts";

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

export interface ImportRequest extends Pick<ImportOptions, "temperature" | "temperatures" | "values"> {
  picked: Picked[];
  /** The name for a new study. */
  name: string;
  /** For rankings and ratings that come alone: the study on screen, its site, and the rows that this browser holds. */
  open: { name: string; base: string; own: OwnRows };
}

export type Imported =
  | { manifest: Manifest; notes: string[]; hasReplies: boolean }
  /** A site's study cannot be written to, so its new rows are handed back to `keep`. */
  | { added: AddedRows; keep?: OwnRows }
  | { lacksTemperature: string };

const PROGRESS_INTERVAL_MS = 100;

const browserStore = (name: string): StudyStore => ({
  ...browserFiles(name),
  gzip: (bytes) => gzipSync(bytes, { level: 3, mtime: 0 }),
});

async function readForSiteStudy(files: ClassifiedFiles, study: Study, own: OwnRows): Promise<Imported> {
  const summaries = await loadSummaries(study);
  const read = async <Row extends RaterRow>(file: RaterFile<Row>, given: InputFile[], held: Row[]) =>
    given.length > 0
      ? readAddedRows(file, given, summaries, [...(await loadRows(file, study, summaries)), ...held])
      : [];
  const keep = {
    rankings: await read(RANKINGS, files.rankings, castOn(own.rankings, summaries)),
    ratings: await read(RATINGS, files.ratings, selectRatings(own.ratings, summaries)),
  };
  const kinds = (["rankings", "ratings"] as const).filter((kind) => files[kind].length > 0);
  return { added: kinds.map((kind) => ({ kind, rows: keep[kind].length })), keep };
}

/** The import worker's one job. */
export async function importInBrowser(
  { picked, name, open, ...options }: ImportRequest,
  tell: NonNullable<ImportOptions["report"]>,
): Promise<Imported> {
  const files = await classifyFiles(picked.map(({ file, path }) => blobFile(file, path, path.includes("/"))));
  if (onlyRaterFiles(files)) {
    const study = await Study.open(namedStudySource(open.name, open.base));
    if (!isImported(open.name)) return readForSiteStudy(files, study, open.own);
    return { added: await importRaterFiles(files, study, browserStore(open.name)) };
  }
  let told = 0;
  const report: typeof tell = (progress) => {
    if (performance.now() - told < PROGRESS_INTERVAL_MS) return;
    told = performance.now();
    tell(progress);
  };
  try {
    const { study, ...outcome } = await importStudy(files, browserStore(name), { ...options, report });
    return { manifest: study.manifest, ...outcome };
  } catch (error) {
    if (error instanceof FileLacksTemperature) return { lacksTemperature: error.file };
    throw error;
  }
}
