import { memo, useEffect, useMemo } from "react";
import type { BuiltFigure } from "../../figures/built-figure.ts";
import { type Choices, chosenFeature } from "../../figures/context.ts";
import type { Cell, Table } from "../../figures/spec.ts";
import { CONTROL_IDS, explainColumn, findColumn } from "../../metrics/columns.ts";
import { FEATURE_IDS } from "../../metrics/features.ts";
import { TABLE_2_FEATURES } from "../../metrics/paper-features.ts";
import { holdsWords } from "../../util/strings.ts";
import { navigate, useView } from "../navigation.ts";
import { Choice } from "../ui/Choice.tsx";
import type { TableControls } from "./DataTable.tsx";
import { FigureCard } from "./FigureCard.tsx";
import { unfold } from "./place.ts";

const ALL_ROWS = [...new Set([...TABLE_2_FEATURES, ...CONTROL_IDS, ...FEATURE_IDS])];

/** The figures that draw the chosen feature. */
const CLOSE_UPS = ["feature-by-temperature", "feature-by-prompt"];

const searchText = (id: string) => `${id} ${findColumn(id)?.metric?.label ?? ""} ${explainColumn(findColumn(id))}`;

/** The choices that change what is computed. Searching and sorting only rearrange it. */
export function useChoices(): Choices {
  const { rows, pair, feature } = useView();
  return {
    rows: rows === "all" ? ALL_ROWS : undefined,
    pair,
    feature,
  };
}

/** Rows without a value go last, whichever way the column is sorted. */
function sortRows(rows: Cell[][], sort: TableControls["sort"]): Cell[][] {
  if (!sort) return rows;
  const sign = sort.descending ? -1 : 1;
  const key = (row: Cell[]) => sign * (row[sort.column]?.value ?? sign * Number.MAX_VALUE);
  return rows.toSorted((a, b) => (sort.column === 0 ? sign * a[0].text.localeCompare(b[0].text) : key(a) - key(b)));
}

/** A link names the column by its key, after a minus for descending. Earlier links have its number from 1. */
function readSort(text: string | undefined, columns: Table["columns"]): TableControls["sort"] {
  const key = text?.replace(/^-/, "");
  const column = columns.findIndex((one, i) => key === one.key || key === `${i + 1}`);
  return column < 0 ? undefined : { column, descending: key !== text };
}

/** Table 2's card, with its controls. */
export const Table2 = memo(({ figure }: { figure: BuiltFigure }) => {
  const rows = useView((view) => view.rows);
  const search = useView((view) => view.search);
  const order = useView((view) => view.sort);
  const pair = useView((view) => view.pair);
  const chosen = useView(chosenFeature);
  const linked = useView((view) => view.feature);
  useEffect(() => {
    if (linked) for (const id of CLOSE_UPS) unfold(id);
  }, [linked]);
  const { pairs = [] } = figure;
  const columns = figure.chart?.kind === "table" ? figure.chart.columns : undefined;
  const sort = useMemo(() => readSort(order, columns ?? []), [order, columns]);

  const arranged = useMemo(() => {
    if (figure.chart?.kind !== "table") return figure;
    const matches = holdsWords(search);
    const found = figure.chart.rows.filter(([{ text: id }]) => CONTROL_IDS.includes(id) || matches(searchText(id)));
    const unmatched = found.length > CONTROL_IDS.length ? [] : ["No feature matches the search."];
    return {
      ...figure,
      chart: { ...figure.chart, rows: sortRows(found, sort) },
      lacks: [...unmatched, ...figure.lacks],
    };
  }, [figure, search, sort]);

  const controls: TableControls = {
    sort,
    // Numbers start with the largest, and names from A.
    onSort(column) {
      const descending = sort?.column === column ? !sort.descending : column > 0;
      navigate({ sort: `${descending ? "-" : ""}${columns?.[column].key}` });
    },
    chosen,
    onChoose: (feature) => navigate({ feature }),
  };
  return (
    <FigureCard figure={arranged} table={controls}>
      <div className="fields table-tools">
        <Choice
          label="Rows"
          value={rows}
          options={[
            { value: "paper", label: "The paper’s rows" },
            { value: "all", label: `All ${FEATURE_IDS.length} features` },
          ]}
          onChange={(value) => navigate({ rows: value, search: "" })}
        />
        <input
          type="search"
          aria-label="Search features"
          placeholder="Search features"
          value={search}
          onChange={(event) => navigate({ search: event.target.value, rows: "all" }, "search")}
        />
        {pairs.length > 1 && (
          <select
            aria-label="Temperatures for pair accuracy"
            value={pair}
            onChange={(event) => navigate({ pair: event.target.value })}
          >
            {pairs.map(({ key, label }) => (
              <option key={key} value={key}>
                Pair {label}
              </option>
            ))}
          </select>
        )}
        <span className="lacks">Choose a feature to draw it below.</span>
      </div>
    </FigureCard>
  );
});
