import { type CSSProperties, type ReactNode, useCallback, useEffect, useEffectEvent, useMemo, useRef } from "react";
import { metricTone } from "../../charts/shading.ts";
import { type Cursor, moveCursor, nextApart, nextOutsideDraw } from "../../metrics/cursor.ts";
import { type Lens, markOutsideDraws } from "../../metrics/inspection.ts";
import { hasTail } from "../../metrics/kernel.ts";
import { metricAt } from "../../metrics/metrics.ts";
import type { Vocabulary } from "../../trace/text.ts";
import type { Trace } from "../../trace/trace.ts";
import type { OnBranch } from "../inspector/BranchMenu.tsx";
import { Inspector } from "../inspector/Inspector.tsx";
import type { TokenMoves } from "../inspector/TokenButtons.tsx";
import { NO_SELECTION, navigate, useView } from "../navigation.ts";
import { ShareMenu } from "../share/ShareMenu.tsx";
import { Notice } from "../ui/Notice.tsx";
import { useKeys } from "../ui/use-keys.ts";
import type { View } from "../url.ts";
import { watchWidth } from "./chosen-token.ts";
import { Legend } from "./Legend.tsx";
import { TraceColumn } from "./TraceColumn.tsx";
import { TraceTabs } from "./TraceTabs.tsx";
import { useApartAt } from "./use-apart-at.ts";
import { ViewMenu } from "./ViewMenu.tsx";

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
  /** Chooses what is set side by side. */
  comparisons: ReactNode;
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
  promptText?: string;
  /** What Share offers besides pictures. It is given the keys of a link to the chosen token. */
  links(token: Partial<View>): ReactNode;
  live?: LiveReading;
  columns?: Columns;
  /** The URL has already moved on to a prompt that is still loading. */
  leaving?: boolean;
}

/** Traces side by side over the inspector. Recorded and live traces both go through here. */
export function Reader(props: ReaderProps) {
  const { traces, recorded, vocabulary, fallback, prompt, promptText, links, live, columns, leaving } = props;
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

  // A trace that is leaving belongs to another prompt, so no link may name it.
  const choose = useCallback(
    (change: Partial<View>, gesture?: string) => {
      if (!leaving) navigate({ ...change, prompt }, gesture);
    },
    [prompt, leaving],
  );
  const select = useCallback(
    (trace: string, position: number, gesture?: string) => {
      // "What if" holds along a trace, so that one can walk it under another sampler.
      const cleared = trace !== currentId.current && NO_SELECTION;
      choose({ ...columns?.view, ...cleared, trace, position }, gesture);
    },
    [choose, columns],
  );
  const go = (to: Cursor | undefined, gesture?: string) => to && select(traces[to.trace].id, to.position, gesture);
  const moves: TokenMoves = {
    move: (across, along) => go(moveCursor(traces, cursor, across, along), "walk"),
    jump: (direction) => go(nextOutsideDraw(traces, cursor, direction, lens)),
  };
  useKeys({
    ArrowLeft: () => moves.move(0, -1),
    ArrowRight: () => moves.move(0, 1),
    ArrowUp: () => moves.move(-1, 0),
    ArrowDown: () => moves.move(1, 0),
    Home: () => moves.move(0, Number.NEGATIVE_INFINITY),
    End: () => moves.move(0, Number.POSITIVE_INFINITY),
    n: () => moves.jump(1),
    N: () => moves.jump(-1),
    a: () => go(nextApart(apartAt, cursor)),
  });

  const trace = traces[cursor.trace];
  const { position } = cursor;

  // The row moves to a trace that is chosen, or that another prompt opens on, and finds it again when a phone is turned.
  // A column that is being changed stays put.
  const reveal = (index: number) =>
    row.current?.children[index]?.scrollIntoView({ block: "nearest", inline: "center" });
  const revealChosen = useEffectEvent(() => reveal(cursor.trace));
  // biome-ignore lint/correctness/useExhaustiveDependencies: these two are the occasions
  useEffect(() => watchWidth(row.current as Element, revealChosen), [trace.promptId, named.trace]);
  function showTrace(index: number): void {
    reveal(index);
    if (index !== cursor.trace) choose({ ...columns?.view, ...NO_SELECTION, trace: traces[index].id }, "tabs");
  }

  const span = live?.span ?? Math.max(...traces.map(({ steps }) => steps.length));
  return (
    <div className="reader" aria-busy={leaving} style={{ "--tone": metricTone(metric) } as CSSProperties}>
      {view.trace !== undefined && (named.trace < 0 || view.position !== undefined) && !found && !leaving && !live && (
        <Notice inline title="The link names a token that these traces do not have, so another is shown.">
          <button type="button" onClick={() => navigate(NO_SELECTION)}>
            Dismiss
          </button>
        </Notice>
      )}
      <div className="legend">
        <TraceTabs traces={traces} row={row} onChoose={showTrace} />
        {columns?.comparisons}
        <Legend metric={metric} lens={lens} />
        <ShareMenu token={{ trace, position, promptText, vocabulary, lens, metric }}>
          {links({ ...columns?.view, trace: trace.id, position })}
        </ShareMenu>
        <ViewMenu
          lens={lens}
          hasTail={complete}
          headSize={trace.steps[position].head.length}
          comparisons={columns?.comparisons}
        />
      </div>
      <div className="traces" ref={row} tabIndex={-1}>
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
        position={position}
        vocabulary={vocabulary}
        lens={lens}
        hasTail={complete}
        hasStrays={anyStray}
        pace={found ? undefined : live?.pace}
        onBranch={live?.onBranch}
        moves={moves}
        onWhatIf={(change) => choose({ trace: trace.id, position, ...change }, "slide")}
      />
    </div>
  );
}
