import type { RefObject } from "react";
import { conditionName, startingCondition } from "../../trace/condition.ts";
import { activeCuts, type Sampler, truncates } from "../../trace/sampler.ts";
import type { Trace } from "../../trace/trace.ts";

/** The temperature, or where only their cuts tell the traces apart, the kind of cut. */
function nameTab(own: Sampler, all: Sampler[]): string | number {
  if (!all.some(truncates) || all.some(({ temperature }) => temperature !== own.temperature)) return own.temperature;
  const cuts = activeCuts(own);
  return cuts.length > 1 ? `${cuts.length} cuts` : (cuts[0]?.name ?? "none");
}

/** Brings a trace into view, on screens that show one at a time. */
export function TraceTabs({ traces, row }: { traces: Trace[]; row: RefObject<HTMLElement | null> }) {
  const show = (index: number) => row.current?.children[index].scrollIntoView({ block: "nearest", inline: "center" });
  const conditions = traces.map(startingCondition);
  const samplers = conditions.map(({ sampler }) => sampler);
  return (
    <span className="trace-tabs">
      {conditions.map((condition, index) => (
        <button
          key={traces[index].id}
          type="button"
          aria-label={`Show ${conditionName(condition, conditions)}`}
          onClick={() => show(index)}
        >
          {nameTab(condition.sampler, samplers)}
        </button>
      ))}
    </span>
  );
}
