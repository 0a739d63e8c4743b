import type { TraceSummary } from "../metrics/summary.ts";
import { newRankings, type Ranking, readRankings } from "../study/rankings.ts";
import { addErrorContext } from "../util/errors.ts";
import { checkTextSize, decodeText } from "../util/lines.ts";
import { type InputFile, readBytes } from "./input.ts";

/** The rows that rankings files add to the `existing` ones. One bad line refuses them all. */
export async function addedRankings(files: InputFile[], summaries: TraceSummary[], existing: Ranking[]) {
  let merged = existing;
  for (const file of files) {
    try {
      checkTextSize(file.size);
      const bytes = await readBytes(file, 101e6);
      checkTextSize(bytes.length);
      merged = [...merged, ...newRankings(merged, readRankings(decodeText(bytes), summaries, merged))];
    } catch (error) {
      throw addErrorContext(file.name, error);
    }
  }
  return merged.slice(existing.length);
}
