import { useMemo } from "react";
import type { Condition } from "../../trace/condition.ts";
import type { Trace } from "../../trace/trace.ts";
import { NO_SELECTION, navigate, useView } from "../navigation.ts";
import type { Columns } from "../reading/Reader.tsx";
import { joinConditions, splitConditions, type View } from "../url.ts";
import { ColumnHeading } from "./ColumnHeading.tsx";
import {
  areCrowded,
  arePlainSamples,
  arrangeColumns,
  type Column,
  listRecordings,
  type Recording,
} from "./recordings.ts";

/** The keys of a link that shows these columns. */
function linkColumns(recordings: Recording[], columns: Omit<Column, "trace">[]): Partial<View> {
  const ids = areCrowded(recordings) ? columns.map(({ recording }) => recording.id) : undefined;
  const isPlain = arePlainSamples(recordings) && ids?.every((id) => Number(id) >= 0);
  return {
    temperatures: isPlain ? ids?.join() : undefined,
    conditions: isPlain ? undefined : joinConditions(ids),
    samples: columns.some(({ sample }) => sample > 0) ? columns.map(({ sample }) => sample).join() : undefined,
  };
}

/** The traces to show, what each is called, and what lets the reader reach the others. */
export function useColumns(
  all: Trace[],
  studyConditions?: Condition[],
): { traces: Trace[]; names: string[]; columns: Columns } {
  const temperatures = useView((view) => view.temperatures);
  const conditions = useView((view) => view.conditions);
  const samples = useView((view) => view.samples);
  const selected = useView((view) => view.trace);
  const recordings = useMemo(() => listRecordings(all, studyConditions), [all, studyConditions]);
  const arranged = arrangeColumns(recordings, {
    names: splitConditions(conditions) ?? temperatures?.split(","),
    samples: samples?.split(",").map(Number),
    trace: selected,
  });
  // Choosing a token must not draw the columns again, unless it changes them.
  const key = JSON.stringify(arranged.map(({ trace }) => trace.id));
  // biome-ignore lint/correctness/useExhaustiveDependencies: `key` stands for `arranged`
  return useMemo(() => {
    const findIndex = ({ id }: Trace) => arranged.findIndex(({ trace }) => trace.id === id);
    const change = (index: number) => (recording: Recording, sample: number) => {
      const changed = (arranged as Omit<Column, "trace">[]).with(index, { recording, sample });
      const holdsSelection = arranged[index].trace.id === useView.getState().trace;
      navigate({ ...linkColumns(recordings, changed), ...(holdsSelection && NO_SELECTION) }, "columns");
    };
    const columns: Columns = {
      view: linkColumns(recordings, arranged),
      columnKey: (trace) => (arranged.length < all.length ? `${findIndex(trace)}` : trace.id),
      heading: (trace) => (
        <ColumnHeading
          recordings={recordings}
          columns={arranged}
          index={findIndex(trace)}
          onChange={change(findIndex(trace))}
        />
      ),
    };
    const names = arranged.map(({ recording: { name, samples }, sample }) =>
      samples.length > 1 ? `${name} (sample ${sample + 1})` : name,
    );
    return { traces: arranged.map(({ trace }) => trace), names, columns };
  }, [recordings, key]);
}
