import type { Precision } from "../study/manifest.ts";
import { plural, quantity } from "../util/format.ts";
import type { FigureInput, NamedStudy } from "./context.ts";
import { NONE, scopeName } from "./format.ts";
import { labelStudies } from "./multi-study.ts";
import type { Cell, FigureSpec } from "./spec.ts";

const CAUSES: [keyof Precision["weights"], string][] = [
  ["q8", "8 bits, as on WebGPU"],
  ["q8_int8", "8 bits, as on wasm and in a capture"],
  ["q4", "4 bits"],
];

const cell = (value: number | undefined): Cell => ({ text: value === undefined ? NONE : quantity(value), value });

export function precision(given: Pick<NamedStudy, "name" | "manifest">[]): FigureSpec {
  const all = labelStudies(given);
  const studies = all.flatMap(({ label, manifest }) => (manifest.precision ? { label, ...manifest.precision } : []));
  const findMost = (...keys: (keyof Precision["weights"])[]) =>
    quantity(Number(Math.max(...studies.flatMap(({ weights }) => keys.map((key) => weights[key]))).toPrecision(2)));
  const spec = {
    title:
      studies.length > 0
        ? `Eight-bit weights move p by up to ${findMost("q8", "q8_int8")} nats, and four-bit ones by up to ${findMost("q4")}`
        : "How far a live number can be trusted is unknown here",
    caption:
      "The mean KL divergence from the fp32 model’s p, in nats a position. The first rows are what rounding the weights does to p, and the others what temperature does to it. On a CPU the activations are rounded too, which is faster there.",
    scope: scopeName("full"),
    source: studies
      .map(
        ({ label, positions, temperature }) =>
          `${label}, ${plural(positions, "position")} written at T = ${temperature}`,
      )
      .join("; "),
  };
  if (studies.length === 0) return { ...spec, lacks: ["No study here has had its precision measured."] };
  const temperatures = [...new Set(studies.flatMap(({ temperatures }) => Object.keys(temperatures)))];
  const rows = [
    ...CAUSES.map(([key, text]) => [{ text }, ...studies.map(({ weights }) => cell(weights[key]))]),
    ...temperatures.map((t) => [{ text: `T = ${t}` }, ...studies.map((study) => cell(study.temperatures[t]))]),
  ];
  return {
    ...spec,
    chart: { kind: "table", columns: [{ label: "cause" }, ...studies.map(({ label }) => ({ label }))], rows },
    notes: [`From ${spec.source}.`],
    lacks: all
      .filter(({ manifest }) => !manifest.precision)
      .map(({ label }) => `${label} is left out, since its precision has not been measured.`),
  };
}

/** Every sweep, after the open study if that is another and has been measured. */
export function precisionFigure({ study, others }: FigureInput): FigureSpec {
  const isAdded = study.manifest.precision && !others.some(({ name }) => name === study.name);
  return precision(isAdded ? [study, ...others] : others);
}
