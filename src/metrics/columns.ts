import { percent, quantity } from "../util/format.ts";
import type { Column } from "./column.ts";
import { listDiagnostics } from "./diagnostics.ts";
import { DIVERSITY } from "./diversity.ts";
import { FEATURES } from "./features.ts";

/** What a feature has to beat: knowing which trace is the hottest, and knowing the temperatures. */
export const CONTROLS: (Column & { compute(temperature: number, hottest: number): number })[] = [
  {
    id: "control_hottest",
    name: "Is the hottest trace",
    meaning: "A control: 1 for the hottest trace, and 0 for the others.",
    unit: "flag",
    kind: "control",
    compute: (temperature, hottest) => Number(temperature === hottest),
  },
  {
    id: "control_temperature",
    name: "Temperature",
    meaning: "A control: the temperature itself.",
    unit: "number",
    kind: "control",
    compute: (temperature) => temperature,
  },
];
export const CONTROL_IDS = CONTROLS.map(({ id }) => id);

/** The table of columns. Some diagnostics exist once for each of a study's `temperatures`. */
export function listColumns(temperatures: number[] = []): Column[] {
  return [...FEATURES, ...CONTROLS, DIVERSITY, ...listDiagnostics(temperatures)];
}

const FIXED = new Map(listColumns().map((column) => [column.id, column]));

export function findColumn(id = "", temperatures: number[] = []): Column | undefined {
  return FIXED.get(id) ?? listDiagnostics(temperatures).find((column) => column.id === id);
}

export const explainColumn = (column?: Column) => (column ? `${column.name}. ${column.meaning}` : "");

/** Prints a value as the figures do: a diagnostic's share as a percentage, and a feature as the paper has it. */
export function formatValue(column: Column | undefined, value: number): string {
  return column?.kind === "diagnostic" && column.unit === "probability" ? percent(value) : quantity(value);
}
