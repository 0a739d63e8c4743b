// The paper's Tables 1 and 2.

import { greatest } from "d3-array";
import type { Analysis } from "../analysis/analysis.ts";
import { isPaperPanel, nameMembers } from "../analysis/panels.ts";
import { type AppendRow, countAppends } from "../analysis/report.ts";
import { CONTROL_IDS } from "../metrics/columns.ts";
import { DIAGNOSTIC } from "../metrics/diagnostics.ts";
import { reported, TABLE_2_FEATURES } from "../metrics/paper-features.ts";
import { type Condition, conditionName, isLikePaper } from "../trace/condition.ts";
import { arePlain } from "../trace/setups.ts";
import { count, percent } from "../util/format.ts";
import { allPairs, markCondition } from "./chart-data.ts";
import { type Choices, type Context, type FigureInput, lacksRankings, stateOfPanel } from "./context.ts";
import { fixed, formatInterval, formatRange, NONE, plainName } from "./format.ts";
import type { Cell, FigureSpec, Table } from "./spec.ts";

const counted = (value: number | null | undefined): Cell => ({
  text: typeof value === "number" ? count(value) : NONE,
  value,
});
const decimal = (value: number | null | undefined, digits = 3): Cell => ({ text: fixed(value, digits), value });

function appendCells(row: AppendRow | undefined): Cell[] {
  const rate = row?.positions && row.appends !== null ? row.appends / row.positions : null;
  return [
    counted(row?.k),
    counted(row?.positions),
    counted(row?.appends),
    { text: rate === null ? NONE : `${fixed(100 * rate, 2)}%`, value: rate },
  ];
}

function ownAppendCells(analysis: Analysis, condition?: Condition): Cell[] {
  const row = countAppends(analysis, condition ? [condition] : analysis.listed);
  const cells = appendCells(condition ? row : { ...row, k: null });
  const t = condition ? analysis.axis.find(condition.id) : -1;
  const place = t < 0 ? { condition: condition?.id } : markCondition(analysis, t);
  if (row.appends !== null) cells[3].mark = { of: { value: DIAGNOSTIC.appended.id }, ...place };
  return cells;
}

export function appendTable(analysis: Analysis): Table {
  const { listed, studyConditions } = analysis;
  const isPlain = arePlain(listed);
  const rows = listed.map((condition) => ({
    name: isPlain ? `${condition.sampler.temperature}` : conditionName(condition, studyConditions),
    own: ownAppendCells(analysis, condition),
    paper: reported.table1.find((row) => isLikePaper(condition) && row.temperature === condition.sampler.temperature) as
      | AppendRow
      | undefined,
  }));
  if (isPlain) {
    // The paper's temperatures are listed even where the study lacks them, so that its total adds up.
    for (const paper of reported.table1.filter((paper) => !rows.some((row) => row.paper === paper))) {
      rows.push({ name: `${paper.temperature}`, own: appendCells(undefined), paper });
    }
    rows.sort((a, b) => Number(a.name) - Number(b.name));
  }
  const sum = (field: "positions" | "appends") => reported.table1.reduce((total, row) => total + row[field], 0);
  const total = { k: null, positions: sum("positions"), appends: sum("appends") };
  rows.push({ name: "total", own: ownAppendCells(analysis), paper: isPlain ? total : undefined });
  const hasPaper = rows.some(({ paper }) => paper);
  const labels = ["K", "positions", "appends", "rate"];
  return {
    kind: "table",
    columns: [
      { label: isPlain ? "T" : "condition" },
      ...labels.map((label) => ({ label, group: "This study" })),
      ...(hasPaper ? labels : []).map((label) => ({ label, group: "Reported by the paper", reported: true })),
    ],
    rows: rows.map(({ name, own, paper }) => [{ text: name }, ...own, ...(hasPaper ? appendCells(paper) : [])]),
  };
}

function stateAppends(analysis: Analysis): string {
  const rates = analysis.listed.flatMap((condition) => {
    const { k, positions, appends } = countAppends(analysis, [condition]);
    return appends === null || positions === 0 ? [] : { condition, k, rate: appends / positions };
  });
  const most = greatest(rates, ({ rate }) => rate);
  if (!most) return "How many draws fall outside the top K is unknown here";
  if (most.rate === 0) return "No draw is known to fall outside the top K";
  const next = greatest(rates, (other) => (other === most ? undefined : other.rate));
  const rest = next && next.rate < most.rate ? `; the next highest rate is ${percent(next.rate)}` : "";
  const where = conditionName(most.condition, analysis.studyConditions);
  return `${percent(most.rate)} of draws at ${where} fall outside the top ${most.k ?? "K"}${rates.length === analysis.listed.length ? rest : ""}`;
}

export function table1({ analysis }: Context): FigureSpec {
  const isUnknown = countAppends(analysis, analysis.listed).appends === null;
  return {
    title: stateAppends(analysis),
    caption:
      "The paper records the top K logits at each position. A drawn token from outside them is added to the record, as an append.",
    chart: appendTable(analysis),
    lacks: isUnknown ? ["Some traces do not state their K, so their appends are unknown."] : [],
  };
}

type TableColumn = Table["columns"][number] & { cell: (id: string) => Cell };

function panelColumns(analysis: Analysis, panel: string, pair: string): TableColumn[] {
  const correlate = (value: string) => analysis.correlation({ value }, { panel });
  const theirs = (id: string) => reported.table2.find((row) => row.feature === id);
  const own = analysis.raters(panel).length > 0 || !isPaperPanel(panel);
  const columns: (TableColumn | false)[] = [
    own && {
      key: "n",
      label: "n",
      title: "Prompts where neither the feature nor the rank is constant",
      cell: (id) => counted(correlate(id).n),
    },
    own && {
      key: "rho",
      label: "ρ [95% interval]",
      cell: (value) => {
        const { rho, rho_interval: interval } = correlate(value);
        return {
          ...decimal(rho),
          aside: formatInterval(interval),
          interval,
          mark: { of: { value }, against: { panel } },
        };
      },
    },
    isPaperPanel(panel) && {
      key: "paper_rho",
      label: "paper’s ρ",
      reported: true,
      cell: (id) => decimal(theirs(id)?.[panel]),
    },
    own && {
      key: "share",
      label: "|ρ| ≥ 0.6",
      title: "The share of those prompts with |ρ| ≥ 0.6",
      cell: (id) => decimal(correlate(id).frac_ge_0_6, 2),
    },
    panel === "llm" && {
      key: "paper_share",
      label: "paper’s share",
      reported: true,
      cell: (id) => decimal(theirs(id)?.frac_ge_0_6, 2),
    },
    own && {
      key: "pair",
      label: `pair accuracy ${pair}`,
      title: "How often the lower value has the better rank, where the panel prefers one of the two. 0.5 is chance",
      cell: (id) => decimal(correlate(id).pair_accuracy[pair]),
    },
  ];
  return columns.flatMap((column) =>
    column ? [{ ...column, key: `${column.key}.${panel}`, group: `Against ${nameMembers(panel)}` }] : [],
  );
}

function listPairs({ axis }: Analysis) {
  const names = axis.isMixed ? axis.names : axis.labels;
  return allPairs([...axis.keys.keys()]).map(([i, j]) => ({
    key: `${axis.keys[i]}|${axis.keys[j]}`,
    label: `${names[i]} and ${names[j]}`,
  }));
}

export function correlationTable({ analysis, panels }: Context, choices: Choices): Table {
  const { rows = [...TABLE_2_FEATURES, ...CONTROL_IDS] } = choices;
  const pairs = listPairs(analysis).map(({ key }) => key);
  const pair = pairs.find((key) => key === choices.pair) ?? analysis.axis.keys.slice(0, 2).join("|");
  const columns = panels.flatMap((panel) => panelColumns(analysis, panel, pair));
  return {
    kind: "table",
    columns: [{ key: "feature", label: "feature" }, ...columns.map(({ cell, ...column }) => column)],
    rows: rows.map((id) => [{ text: id, name: plainName(id) }, ...columns.map(({ cell }) => cell(id))]),
  };
}

export function table2(input: FigureInput): FigureSpec {
  return {
    title: stateOfPanel(input, (panel) => {
      const rhos = TABLE_2_FEATURES.flatMap((value) => input.analysis.correlation({ value }, { panel }).rho ?? []);
      return rhos.length > 0
        ? `The paper’s features follow the rankings with a |ρ| of ${formatRange(rhos.map(Math.abs))}`
        : undefined;
    }),
    caption: `Spearman’s ρ is 1 or −1 where a feature orders a prompt’s texts as the raters did, and 0 where it is no guide. It is taken within each prompt, and then averaged; positive means that a higher value goes with a worse rank. The two controls know only the temperature. Pair accuracy asks about two ${input.analysis.axis.noun}s alone, and 0.5 is chance.`,
    chart: correlationTable(input, input.choices),
    pairs: listPairs(input.analysis),
    lacks: lacksRankings(input),
  };
}
