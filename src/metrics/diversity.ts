import { groups } from "d3-array";
import { selfBleu } from "../math/self-bleu.ts";
import type { Sample } from "../trace/condition.ts";
import { FIRST_SYNTHETIC_ID, type Step, type Trace } from "../trace/trace.ts";
import type { Column } from "./column.ts";

export const DIVERSITY: Column = {
  id: "diversity",
  name: "Difference from the other samples",
  meaning: "One minus its Self-BLEU, among its prompt’s samples under its condition. A lone sample has no value.",
  unit: "number",
  kind: "diagnostic",
};

const identifyToken = ({ id, bytes }: Step) => (id < FIRST_SYNTHETIC_ID ? id : `(${bytes.join(" ")})`);

/** The end token is no part of the text, and would make any two look a little alike. */
const listTokens = ({ steps, end }: Trace) => steps.slice(0, end === "eos" ? -1 : undefined).map(identifyToken);

/** Of one prompt's samples: how far each is from the others of its condition. NaN where there is no other. */
export function measureDiversity(samples: Sample[]): Map<Trace, number> {
  return new Map(
    groups(samples, ({ condition }) => condition.id).flatMap(([, own]) =>
      selfBleu(own.map(({ trace }) => listTokens(trace))).map((score, i) => [own[i].trace, 1 - score] as const),
    ),
  );
}
