import { useMemo } from "react";
import { findApart } from "../../metrics/apart.ts";
import type { Trace } from "../../trace/trace.ts";

/** Where each trace comes apart. Give them whole, since the tail and the tokens after that place decide it. */
export const useApartAt = (traces: Trace[]) => useMemo(() => traces.map((trace) => findApart(trace)), [traces]);
