import { useMemo } from "react";
import { caveatsOf, shortfallOf } from "../../core/caveats.ts";
import type { Trace } from "../../core/trace.ts";

/** What the source of these traces left out or may have changed. */
export function Caveats({ traces }: { traces: Trace[] }) {
  const notes = useMemo(
    () =>
      caveatsOf(
        traces.map((trace) => trace.provenance),
        shortfallOf(traces),
      ),
    [traces],
  );
  return (
    notes.length > 0 && (
      // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls on a small screen
      <p className="caveats" role="note" tabIndex={0}>
        {notes.join(" ")}
      </p>
    )
  );
}
