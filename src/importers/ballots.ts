import type { TraceSummary } from "../metrics/summary.ts";
import { newRankings, type Ranking, readRankings } from "../study/rankings.ts";
import { withErrorContext } from "../util/errors.ts";
import { decodeText, MAX_TEXT_MB } from "../util/lines.ts";
import { type InputFile, readWholeFile } from "./input.ts";

/** The rows that rankings files add to the `existing` ones. One bad line refuses them all. */
export async function addedRankings(files: InputFile[], summaries: TraceSummary[], existing: Ranking[]) {
  let merged = existing;
  for (const file of files) {
    const read = async () => readRankings(decodeText(await readWholeFile(file, MAX_TEXT_MB)), summaries, merged);
    merged = [...merged, ...newRankings(merged, await withErrorContext(file.name, read))];
  }
  return merged.slice(existing.length);
}
