import type { TraceSummary } from "../metrics/summary.ts";
import { mergeRows, type RaterFile, type RaterRow } from "../study/rater-file.ts";
import { withErrorContext } from "../util/errors.ts";
import { decodeText, MAX_TEXT_MB } from "../util/lines.ts";
import { type InputFile, readWholeFile } from "./input.ts";

/** The rows that files of rankings, or of ratings, add to the `existing` ones. One bad line refuses them all. */
export async function readAddedRows<Row extends RaterRow>(
  kind: RaterFile<Row>,
  files: InputFile[],
  summaries: TraceSummary[],
  existing: Row[],
): Promise<Row[]> {
  let merged = existing;
  for (const file of files) {
    const read = async () => kind.read(decodeText(await readWholeFile(file, MAX_TEXT_MB)), summaries, merged);
    merged = mergeRows(kind, merged, await withErrorContext(file.name, read));
  }
  return merged.slice(existing.length);
}
