import type { ComponentProps } from "react";
import { type Truncation, truncationName } from "../../trace/sampler.ts";
import { PRESETS, parseSampler, printSampler } from "../../trace/sampler-spec.ts";

export const cutName = (truncation: Truncation) => truncationName(truncation) || "no cut";

const COMMON: Truncation[] = [{}, { top_k: 40 }, { top_p: 0.9 }, { min_p: 0.1 }, { top_n_sigma: 1 }];
const { none, ...LIBRARIES } = PRESETS;
const nameCuts = (cuts: Truncation[]) => cuts.map((cut) => [printSampler(cut), cutName(cut)] as const);
/** Their names, by their spelling. */
const OFFERED = new Map([
  ...nameCuts(COMMON),
  ...Object.entries(LIBRARIES).map(([library, cut]) => [printSampler(cut), `as ${library} does`] as const),
]);
const GREEDY = "greedy";

interface CutSelectProps extends Omit<ComponentProps<"select">, "value" | "onChange"> {
  value: Truncation;
  /** Another to list, besides the usual ones and `value`. */
  also?: Truncation;
  /** Lists greedy too. */
  greedy?: { isOn: boolean; choose(): void };
  onChange(cut: Truncation): void;
}

/** A list of the usual cuts and of the libraries' defaults. */
export function CutSelect({ value, also = value, greedy, onChange, ...rest }: CutSelectProps) {
  const options = new Map([...OFFERED, ...nameCuts([also, value]).filter(([spec]) => !OFFERED.has(spec))]);
  return (
    <select
      {...rest}
      title={cutName(value)}
      value={greedy?.isOn ? GREEDY : printSampler(value)}
      onChange={({ target }) => (target.value === GREEDY ? greedy?.choose() : onChange(parseSampler(target.value)))}
    >
      {[...options].map(([spec, name]) => (
        <option key={spec} value={spec}>
          {name}
        </option>
      ))}
      {greedy && <option>{GREEDY}</option>}
    </select>
  );
}
