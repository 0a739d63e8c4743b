import { useMemo } from "react";
import { type Cursor, tellingToken } from "../../metrics/cursor.ts";
import type { Trace } from "../../trace/trace.ts";
import { useView } from "../navigation.ts";

/** The token to show while the URL names none. If the URL names a trace, it is one of that. */
export function useTellingToken(traces: Trace[]): Cursor {
  const named = useView((view) => (view.position === undefined ? traces.findIndex(({ id }) => id === view.trace) : -1));
  return useMemo(
    () => (named < 0 ? tellingToken(traces) : { ...tellingToken([traces[named]]), trace: named }),
    [traces, named],
  );
}
