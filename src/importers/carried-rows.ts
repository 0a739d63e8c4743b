// The rankings and ratings of studies that are merged, made over to the traces of the new study.
import { group } from "d3-array";
import type { TraceSummary } from "../metrics/summary.ts";
import type { RaterFile, RaterRow } from "../study/rater-file.ts";
import { Study } from "../study/reader.ts";
import type { StudySource } from "../study/store.ts";
import { loadRaterFile } from "../study/stored-rows.ts";
import { loadSummaries } from "../study/summaries.ts";

/** Gives a function from a trace's id in one of the merged studies to its id now, which may have gained its model. */
function followIds(before: TraceSummary[], after: TraceSummary[]): (id: string) => string {
  const key = ({ prompt_id, condition, response }: TraceSummary) =>
    JSON.stringify([prompt_id, condition?.id, response]);
  const alike = group(after, key);
  const ids = new Map(
    before.map((trace) => [
      trace.trace_id,
      alike.get(key(trace))?.find(({ trace_id }) => trace_id.startsWith(`${trace.trace_id},model=`))?.trace_id,
    ]),
  );
  return (id) => ids.get(id) ?? id;
}

/** The rows of each source that has such a file. `summaries` gives those of the new study. */
export async function carryRows<Row extends RaterRow>(
  file: RaterFile<Row>,
  sources: StudySource[],
  summaries: () => Promise<TraceSummary[]>,
) {
  const carried: { rows: Row[]; setAside: string[] }[] = [];
  for (const source of sources) {
    if (!(await source.read(file.name))) continue;
    const study = await Study.open(source);
    const before = await loadSummaries(study);
    const follow = followIds(before, await summaries());
    const { rows, setAside } = await loadRaterFile(file, study, before);
    carried.push({
      rows: rows.map((row) => ({ ...row, trace_id: follow(row.trace_id) })),
      setAside: setAside.map((note) => `${source.name}: ${note}`),
    });
  }
  return carried;
}
