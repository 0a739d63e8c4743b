import { type CSSProperties, type ReactNode, useCallback, useMemo, useRef } from "react";
import { metricTone } from "../../charts/shading.ts";
import { type Cursor, moveCursor, nextApart, nextOutsideDraw } from "../../metrics/cursor.ts";
import { type Lens, markOutsideDraws } from "../../metrics/inspection.ts";
import { hasTail } from "../../metrics/kernel.ts";
import { metricAt } from "../../metrics/metrics.ts";
import type { Vocabulary } from "../../trace/text.ts";
import type { Trace } from "../../trace/trace.ts";
import type { OnBranch } from "../inspector/BranchMenu.tsx";
import { Inspector } from "../inspector/Inspector.tsx";
import { NO_SELECTION, navigate, useView } from "../navigation.ts";
import { Notice } from "../ui/Notice.tsx";
import type { View } from "../url.ts";
import { Legend } from "./Legend.tsx";
import { TraceColumn } from "./TraceColumn.tsx";
import { TraceTabs } from "./TraceTabs.tsx";
import { useApartAt } from "./use-apart-at.ts";
import { type TokenMoves, useKeys, useTokenKeys } from "./use-token-keys.ts";

/** What Live adds. */
interface LiveReading {
  /** The length that the traces may grow to. */
  span: number;
  /** While tokens arrive: how many each second. */
  pace?: number;
  /** What stands in a trace's header in place of its temperature. */
  heading(trace: Trace): ReactNode;
  onBranch?: OnBranch;
}

/** What Explore adds, where the traces may be a choice among more. */
export interface Columns {
  /** What a link needs to show the same ones. */
  view: Partial<View>;
  /** Stays the same while a column's trace changes. */
  columnKey(trace: Trace): string;
  heading(trace: Trace): ReactNode;
}

interface ReaderProps {
  /** None of them empty. */
  traces: Trace[];
  /** The same as they were recorded: with all their tokens, and their heads uncut. */
  recorded: Trace[];
  vocabulary: Vocabulary;
  /** The token to show while the URL names none. */
  fallback: Cursor;
  /** The prompt's id, where a link to a token needs it. */
  prompt?: string;
  live?: LiveReading;
  columns?: Columns;
  /** The URL has already moved on to a prompt that is still loading. */
  leaving?: boolean;
}

/** Traces side by side over the inspector. Recorded and live traces both go through here. */
export function Reader({ traces, recorded, vocabulary, fallback, prompt, live, columns, leaving }: ReaderProps) {
  const view = useView();
  const complete = useMemo(() => traces.every(hasTail), [traces]);
  const scope = complete ? view.scope : "head";
  const lens = useMemo((): Lens => ({ scope, alpha: view.alpha }), [scope, view.alpha]);
  const metric = metricAt(view.shade, view.alpha);
  const anyStray = useMemo(() => traces.some((trace) => markOutsideDraws(trace, lens).includes(true)), [traces, lens]);
  const apartAt = useApartAt(recorded).map((position, index) =>
    position !== undefined && position < traces[index].steps.length ? position : undefined,
  );

  const named = { trace: traces.findIndex(({ id }) => id === view.trace), position: view.position ?? Number.NaN };
  const found = named.position < (traces[named.trace]?.steps.length ?? 0);
  const cursor = found ? named : fallback;

  const currentId = useRef("");
  currentId.current = traces[cursor.trace].id;
  const row = useRef<HTMLDivElement>(null);

  const select = useCallback(
    (trace: string, position: number, gesture?: string) => {
      // "What if" holds along a trace, so that one can walk it under another sampler.
      const cleared = trace !== currentId.current && NO_SELECTION;
      navigate({ ...columns?.view, ...cleared, prompt, trace, position }, gesture);
    },
    [prompt, columns],
  );
  const go = (to: Cursor | undefined, gesture?: string) =>
    to && !leaving && select(traces[to.trace].id, to.position, gesture);
  const moves: TokenMoves = {
    move: (across, along) => go(moveCursor(traces, cursor, across, along), "walk"),
    jump: (direction) => go(nextOutsideDraw(traces, cursor, direction, lens)),
  };
  useTokenKeys(moves);
  useKeys({ a: () => go(nextApart(apartAt, cursor)) });

  const trace = traces[cursor.trace];
  const span = live?.span ?? Math.max(...traces.map(({ steps }) => steps.length));
  return (
    <div className="reader" inert={leaving} style={{ "--tone": metricTone(metric) } as CSSProperties}>
      {view.trace !== undefined && (named.trace < 0 || view.position !== undefined) && !found && !leaving && !live && (
        <Notice inline title="The link names a token that these traces do not have, so another is shown.">
          <button type="button" onClick={() => navigate(NO_SELECTION)}>
            Dismiss
          </button>
        </Notice>
      )}
      <div className="legend">
        <Legend metric={metric} lens={lens} />
        <TraceTabs traces={traces} row={row} />
      </div>
      <div className="traces" ref={row}>
        {traces.map((item, index) => (
          <TraceColumn
            key={columns?.columnKey(item) ?? item.id}
            trace={item}
            metric={metric}
            lens={lens}
            span={span}
            apartAt={apartAt[index]}
            selected={index === cursor.trace ? cursor.position : undefined}
            following={live !== undefined && !found}
            heading={(live ?? columns)?.heading}
            onSelect={select}
          />
        ))}
      </div>
      <Inspector
        trace={trace}
        position={cursor.position}
        vocabulary={vocabulary}
        lens={lens}
        hasTail={complete}
        hasStrays={anyStray}
        pace={found ? undefined : live?.pace}
        onBranch={live?.onBranch}
        moves={moves}
        onWhatIf={(change) => navigate({ prompt, trace: trace.id, position: cursor.position, ...change }, "slide")}
      />
    </div>
  );
}
