import { useMemo } from "react";
import { allPairs, type Context, lacksRankings, wantsPeople } from "../../figures/chart-data.ts";
import { closeUp } from "../../figures/feature-figures.ts";
import type { Cell, FigureSpec } from "../../figures/spec.ts";
import { correlationTable } from "../../figures/tables.ts";
import { CONTROL_IDS, explainColumn, findColumn } from "../../metrics/columns.ts";
import { FEATURE_IDS } from "../../metrics/features.ts";
import { TABLE_2_FEATURES, TOP_FEATURE } from "../../metrics/paper-features.ts";
import { holdsWords } from "../../util/strings.ts";
import { navigate, useView } from "../navigation.ts";
import { Choice } from "../ui/Choice.tsx";
import type { TableControls } from "./DataTable.tsx";
import { FigureCard } from "./FigureCard.tsx";

/** Rows without a value go last, whichever way the column is sorted. */
function sorted(rows: Cell[][], sort: TableControls["sort"]): Cell[][] {
  if (!sort) return rows;
  const sign = sort.descending ? -1 : 1;
  const key = (row: Cell[]) => sign * (row[sort.column]?.value ?? sign * Number.MAX_VALUE);
  return rows.toSorted((a, b) => (sort.column === 0 ? sign * a[0].text.localeCompare(b[0].text) : key(a) - key(b)));
}

/** Table 2, and under it the chosen row's feature. */
export function Table2({ context }: { context: Context }) {
  const { analysis, panels } = context;
  const rows = useView((view) => view.rows);
  const search = useView((view) => view.search);
  const order = useView((view) => view.sort);
  const askedPair = useView((view) => view.pair);
  const asked = useView((view) => view.feature);
  const pairs = allPairs(analysis.temperatures).map((two) => two.join("|"));
  const pair = pairs.find((candidate) => candidate === askedPair) ?? pairs[0] ?? "";
  const listed = useMemo(() => analysis.featureIds(), [analysis]);
  const chosen = listed.find((id) => id === asked) ?? TOP_FEATURE;
  const sort = useMemo(() => (order ? { column: Math.abs(order) - 1, descending: order < 0 } : undefined), [order]);

  const spec = useMemo((): FigureSpec => {
    const found = holdsWords(search);
    const matches = (id: string) => CONTROL_IDS.includes(id) || found(`${id} ${explainColumn(findColumn(id))}`);
    const first = [...TABLE_2_FEATURES, ...CONTROL_IDS];
    const ids = (rows === "all" ? [...new Set([...first, ...listed])] : first).filter(matches);
    const table = correlationTable(analysis, panels, ids, pair);
    return {
      id: "table-2",
      title: "Table 2. Which features follow the rankings?",
      caption:
        "ρ is within each prompt, and then averaged; positive means that a higher value goes with a worse rank. The two controls know only the temperature. Pair accuracy asks about two temperatures alone, and 0.5 is chance.",
      chart: { ...table, rows: sorted(table.rows, sort) },
      notes: ids.length > CONTROL_IDS.length ? [] : ["No feature matches the search."],
      lacks: lacksRankings(context),
      wantsPeople: wantsPeople(context),
    };
  }, [context, analysis, panels, rows, listed, search, pair, sort]);
  const details = useMemo(() => closeUp(context, chosen), [context, chosen]);

  const controls: TableControls = {
    sort,
    // Numbers start with the largest, and names from A.
    onSort: (column) => navigate({ sort: sort?.column === column ? -(order ?? 0) : column ? -column - 1 : 1 }),
    chosen,
    onChoose: (feature) => navigate({ feature }),
  };
  return (
    <>
      <FigureCard spec={spec} table={controls}>
        <div className="table-tools">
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
              {pairs.map((value) => (
                <option key={value} value={value}>
                  Pair {value.replace("|", " and ")}
                </option>
              ))}
            </select>
          )}
          <span className="lacks">Choose a feature to draw it below.</span>
        </div>
      </FigureCard>
      <div className="close-up">
        {details.map((detail) => (
          <FigureCard key={detail.id} spec={detail} />
        ))}
      </div>
    </>
  );
}
