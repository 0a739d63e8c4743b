import type { RefObject } from "react";
import type { Trace } from "../../trace/trace.ts";

/** Brings a trace into view, on screens that show one at a time. */
export function TraceTabs({ traces, row }: { traces: Trace[]; row: RefObject<HTMLElement | null> }) {
  const show = (index: number) => row.current?.children[index].scrollIntoView({ block: "nearest", inline: "center" });
  return (
    <span className="trace-tabs">
      {traces.map(({ id, temperature }, index) => (
        <button key={id} type="button" aria-label={`Show T = ${temperature}`} onClick={() => show(index)}>
          {temperature}
        </button>
      ))}
    </span>
  );
}
