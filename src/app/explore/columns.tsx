import { useMemo } from "react";
import type { Condition } from "../../trace/condition.ts";
import type { Trace } from "../../trace/trace.ts";
import { NO_SELECTION, navigate, useView } from "../navigation.ts";
import type { Columns } from "../reading/Reader.tsx";
import { joinConditions, splitConditions, type View } from "../url.ts";
import { ColumnHeading } from "./ColumnHeading.tsx";
import { ComparisonChoice } from "./ComparisonChoice.tsx";
import {
  areCrowded,
  arePlainSamples,
  arrangeColumns,
  type Column,
  hasRepeats,
  listRecordings,
  type Recording,
} from "./recordings.ts";

/** The keys of a link that shows these columns. */
function linkColumns(recordings: Recording[], columns: Omit<Column, "trace">[]): Partial<View> {
  const shown = columns.map(({ recording }) => recording.id);
  const ids = areCrowded(recordings) || hasRepeats(shown) ? shown : undefined;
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
      const view = linkColumns(recordings, changed);
      // The inspector goes with the column, unless a token has been chosen in another.
      const { trace, position } = useView.getState();
      if (position !== undefined && trace !== arranged[index].trace.id) return navigate(view, "columns");
      const names = changed.map((column) => column.recording.id);
      const next = arrangeColumns(recordings, { names, samples: changed.map((column) => column.sample) });
      navigate({ ...view, ...NO_SELECTION, prompt: all[0].promptId, trace: next[index].trace.id }, "columns");
    };
    const compare = (chosen: Recording[]) =>
      navigate({
        ...linkColumns(
          recordings,
          chosen.map((recording) => ({ recording, sample: 0 })),
        ),
        ...NO_SELECTION,
      });
    const columns: Columns = {
      view: arranged.length < all.length ? linkColumns(recordings, arranged) : {},
      comparisons: arranged.length < all.length && (
        <ComparisonChoice recordings={recordings} columns={arranged} onChoose={compare} />
      ),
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
