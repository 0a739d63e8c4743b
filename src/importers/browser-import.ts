import { gzipSync } from "fflate";
import { isImported } from "../study/listing.ts";
import type { Manifest } from "../study/manifest.ts";
import { castOn, type Ranking, studyRankings } from "../study/rankings.ts";
import { Study } from "../study/reader.ts";
import type { StudyStore } from "../study/store.ts";
import { browserFiles, namedStudySource } from "../study/stores/browser.ts";
import { loadSummaries } from "../study/summaries.ts";
import { addedRankings } from "./ballots.ts";
import { classifyFiles } from "./classify.ts";
import { FileLacksTemperature, type ImportOptions, importRankings, importStudy, onlyRankings } from "./import-study.ts";
import { blobFile } from "./input.ts";

export interface Picked {
  file: Blob;
  /** With its folders, if it came with one. */
  path: string;
}

export interface ImportRequest extends Pick<ImportOptions, "temperature" | "temperatures" | "values"> {
  picked: Picked[];
  /** The name for a new study. */
  name: string;
  /** For rankings that come alone: the study on screen, its site, and the ballots that this browser holds. */
  open: { name: string; base: string; ballots: Ranking[] };
}

export type Imported =
  | { manifest: Manifest; notes: string[]; hasReplies: boolean }
  /** A site's study cannot be written to, so its new `ballots` are handed back. */
  | { rows: number; ballots?: Ranking[] }
  | { lacksTemperature: string };

const PROGRESS_INTERVAL_MS = 100;

const browserStore = (name: string): StudyStore => ({
  ...browserFiles(name),
  gzip: (bytes) => gzipSync(bytes, { level: 3, mtime: 0 }),
});

/** The import worker's one job. */
export async function importInBrowser(
  { picked, name, open, ...options }: ImportRequest,
  tell: NonNullable<ImportOptions["report"]>,
): Promise<Imported> {
  const files = await classifyFiles(picked.map(({ file, path }) => blobFile(file, path, path.includes("/"))));
  if (onlyRankings(files)) {
    const study = await Study.open(namedStudySource(open.name, open.base));
    if (isImported(open.name)) return { rows: await importRankings(files.rankings, study, browserStore(open.name)) };
    const summaries = await loadSummaries(study);
    const existing = [...(await studyRankings(study, summaries)), ...castOn(open.ballots, summaries)];
    const ballots = await addedRankings(files.rankings, summaries, existing);
    return { rows: ballots.length, ballots };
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
