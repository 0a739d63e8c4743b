import { useMemo } from "react";
import { findShortfall, listCaveats } from "../../study/caveats.ts";
import type { Failure } from "../../study/manifest.ts";
import type { Trace } from "../../trace/trace.ts";

const NONE: Failure[] = [];

/** What the source of these traces left out or may have changed. */
export function Caveats({ traces, failed = NONE }: { traces: Trace[]; failed?: Failure[] }) {
  const notes = useMemo(
    () => [
      ...listCaveats(
        traces.map((trace) => trace.provenance),
        findShortfall(traces),
      ).map(({ text }) => text),
      ...failed
        .filter(({ trace, temperature }) => trace?.startsWith(`${traces[0].promptId}@${temperature}`))
        .map(({ trace, cause }) => `The trace ${trace} failed: ${cause}.`),
    ],
    [traces, failed],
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
