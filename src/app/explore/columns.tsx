// A study of many temperatures shows three of them, each of which slides through the others.
import { least } from "d3";
import { useMemo } from "react";
import { PAPER_TEMPERATURES, type Trace } from "../../trace/trace.ts";
import { NO_SELECTION, navigate, useView } from "../navigation.ts";
import type { Columns } from "../reading/Reader.tsx";
import { MOST_LANES } from "../url.ts";

/** Three of `recorded`, as near as can be to those that are `asked`. One of them is `needed`, if that is given. */
function shownTemperatures(recorded: number[], asked: number[], needed?: number): number[] {
  const nearest = (among: number[], to: number) => least(among, (t) => Math.abs(t - to)) ?? to;
  const shown: number[] = [];
  for (const [i, usual] of PAPER_TEMPERATURES.entries()) {
    const free = recorded.filter((t) => !shown.includes(t));
    shown.push(nearest(free, asked[i] || usual));
  }
  if (needed !== undefined) shown[shown.indexOf(nearest(shown, needed))] = needed;
  return shown;
}

interface SliderProps {
  recorded: number[];
  shown: number[];
  column: number;
  holdsSelection: boolean;
}

function ColumnSlider({ recorded, shown, column, holdsSelection }: SliderProps) {
  const own = shown[column];
  const stops = recorded.filter((t) => t === own || !shown.includes(t));
  const slide = (stop: number) =>
    navigate({ temperatures: `${shown.with(column, stops[stop])}`, ...(holdsSelection && NO_SELECTION) }, "columns");
  return (
    <span className="lane-heat long">
      <input
        type="range"
        aria-label={`Recording in column ${column + 1}`}
        aria-valuetext={`T = ${own}`}
        title="Slides through this prompt’s other recordings"
        max={stops.length - 1}
        value={stops.indexOf(own)}
        onChange={({ target }) => slide(target.valueAsNumber)}
      />
      <span className="steady">T = {own}</span>
    </span>
  );
}

/** The traces to show, and where there are too many for a screen, what lets the reader choose among them. */
export function useColumns(all: Trace[]): { traces: Trace[]; columns?: Columns } {
  const asked = useView((view) => view.temperatures);
  const selected = useView((view) => view.trace);
  const needed = all.find(({ id }) => id === selected)?.temperature;
  return useMemo(() => {
    const recorded = [...new Set(all.map(({ temperature }) => temperature))];
    if (recorded.length <= MOST_LANES) return { traces: all };
    const shown = shownTemperatures(recorded, asked?.split(",").map(Number) ?? [], needed);
    const at = (t: number) => all.filter(({ temperature }) => temperature === t);
    const columns: Columns = {
      view: { temperatures: `${shown}` },
      columnKey: (trace) => `${shown.indexOf(trace.temperature)} ${at(trace.temperature).indexOf(trace)}`,
      heading: ({ temperature }) => (
        <ColumnSlider
          {...{ recorded, shown }}
          column={shown.indexOf(temperature)}
          holdsSelection={temperature === needed}
        />
      ),
    };
    return { traces: shown.flatMap(at), columns };
  }, [all, asked, needed]);
}
