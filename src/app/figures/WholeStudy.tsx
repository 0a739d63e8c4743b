import "./whole-study.css";
import { useQuery } from "@tanstack/react-query";
import { max } from "d3";
import { type KeyboardEvent, type MouseEvent, memo, useId, useMemo, useRef, useState } from "react";
import { ENTROPY_GRADIENT } from "../../charts/paint-texts.ts";
import { TextCanvas } from "../../charts/TextCanvas.tsx";
import type { BuiltFigure } from "../../figures/built-figure.ts";
import type { TextPanel } from "../../figures/spec.ts";
import { entropyTable, findLongest } from "../../figures/whole-study.ts";
import { type Entropies, NATS_PER_STEP } from "../../metrics/entropies.ts";
import type { Study } from "../../study/reader.ts";
import { count, plural } from "../../util/format.ts";
import { linkTo } from "../navigation.ts";
import { entropiesQuery } from "../studies/summaries.ts";
import { Failure } from "../ui/Loading.tsx";
import { DataTable } from "./DataTable.tsx";
import { FigureCard } from "./FigureCard.tsx";
import { type PointedToken, TokenReadout } from "./TokenReadout.tsx";

/** The entropy that has the last colour: nearly that of an even guess over a whole vocabulary. */
const TOP_NATS = 10;
/** Up to so many panels stand in one row. */
const MOST_LARGE = 4;
/** With Shift, a key moves this far. */
const LEAP = 10;
const NO_TOKENS = new Uint8Array(0);

interface Cursor {
  panel: number;
  row: number;
  position: number;
}

const KEYS: Record<string, [keyof Cursor, number] | undefined> = {
  ArrowLeft: ["position", -1],
  ArrowRight: ["position", 1],
  ArrowUp: ["row", -1],
  ArrowDown: ["row", 1],
  PageUp: ["panel", -1],
  PageDown: ["panel", 1],
};

const clamp = (index: number, length: number) => Math.max(0, Math.min(length - 1, Math.floor(index)));

/** The nearest token that exists. */
function settle(panels: TextPanel[], wanted: Cursor): Cursor {
  const panel = clamp(wanted.panel, panels.length);
  const { texts } = panels[panel];
  const row = clamp(wanted.row, texts.length);
  return { panel, row, position: clamp(wanted.position, texts[row].positions) };
}

const describePanel = ({ name, texts, known, cameApart }: TextPanel) =>
  `${name}: ${plural(texts.length, "text")}${known > 0 ? `, of which ${count(cameApart)} come apart` : ""}`;

function Picture({ study, panels, entropies }: { study: Study; panels: TextPanel[]; entropies: Entropies }) {
  const [wanted, setWanted] = useState<Cursor>();
  const cursor = wanted && settle(panels, wanted);
  const isTouch = useRef(false);
  const hint = useId();
  const { rows, longest, top, table } = useMemo(() => {
    const rows = panels.map(({ texts }) => texts.map(({ trace }) => entropies.get(trace) ?? NO_TOKENS));
    // Among a few candidates, entropy cannot come near that of a vocabulary.
    const top = panels.some(({ known }) => known > 0)
      ? TOP_NATS / NATS_PER_STEP
      : max(rows.flat(), (row) => max(row)) || 1;
    return { rows, longest: findLongest(panels), top, table: entropyTable(panels, entropies) };
  }, [panels, entropies]);

  function findToken({ panel, row, position }: Cursor): PointedToken {
    const { prompt, trace } = panels[panel].texts[row];
    const nats = NATS_PER_STEP * rows[panel][row][position];
    return {
      condition: panels[panel].name,
      prompt,
      trace,
      position,
      nats,
      href: linkTo("explore", { prompt, trace, position }),
    };
  }
  function locate(panel: number, { currentTarget, clientX, clientY }: MouseEvent): Cursor {
    const { x, y, width, height } = currentTarget.getBoundingClientRect();
    const [row, position] = [((clientY - y) / height) * rows[panel].length, ((clientX - x) / width) * longest];
    return settle(panels, { panel, row, position });
  }
  const open = (at: Cursor) => location.assign(findToken(at).href);
  function onKeyDown(event: KeyboardEvent): void {
    const move = KEYS[event.key];
    if (event.key === "Enter" && cursor) open(cursor);
    if (!move || !cursor || event.altKey || event.metaKey) return;
    event.preventDefault();
    const [axis, step] = move;
    const next = settle(panels, { ...cursor, [axis]: cursor[axis] + step * (event.shiftKey ? LEAP : 1) });
    setWanted(next);
    event.currentTarget.children[next.panel].scrollIntoView({ block: "nearest" });
  }

  return (
    <div className="whole-study computed">
      <div
        className={panels.length > MOST_LARGE ? "panels many" : "panels"}
        role="application"
        aria-label="Every token of every text"
        aria-describedby={hint}
        // biome-ignore lint/a11y/noNoninteractiveTabindex: the arrow keys walk its tokens
        tabIndex={0}
        onFocus={() => setWanted((known) => known ?? { panel: 0, row: 0, position: 0 })}
        onKeyDown={onKeyDown}
      >
        {panels.map((panel, i) => (
          <div key={panel.name} className="panel">
            <b>{panel.name}</b>
            {/* biome-ignore lint/a11y: the keys are handled above */}
            <div
              className="tokens"
              onPointerMove={(event) => event.pointerType !== "touch" && setWanted(locate(i, event))}
              onPointerDown={(event) => {
                isTouch.current = event.pointerType === "touch";
                if (!isTouch.current) setWanted(locate(i, event));
              }}
              // A finger cannot point without choosing, so a tap only reads. A click opens the token that is shown, since
              // its own coordinates are rounded.
              onClick={(event) => (isTouch.current || !cursor ? setWanted(locate(i, event)) : open(cursor))}
            >
              <TextCanvas rows={rows[i]} longest={longest} top={top} label={describePanel(panel)} />
              {cursor?.panel === i && (
                <span className="row" style={{ top: `${(100 * (cursor.row + 0.5)) / rows[i].length}%` }}>
                  <span style={{ left: `${(100 * (cursor.position + 0.5)) / longest}%` }} />
                </span>
              )}
            </div>
            <p aria-hidden>
              <span>token 1</span> <span>{count(longest)}</span>
            </p>
          </div>
        ))}
      </div>
      <p className="key">
        <span>
          The model is sure of the next token <i style={{ background: ENTROPY_GRADIENT }} /> has no idea
        </span>
        <span>entropy of p, from 0 to {top * NATS_PER_STEP} nats</span>
      </p>
      <div className={cursor ? "readout pointed" : "readout"} aria-live="polite">
        <p id={hint} className={cursor ? "unseen" : "hint"}>
          Point at the picture to read the text there, and choose a token to open it.
          <span> By keyboard, the arrows move, Page Up and Page Down change panel, and Enter opens.</span>
        </p>
        {cursor && <TokenReadout study={study} token={findToken(cursor)} />}
      </div>
      <details>
        <summary>The picture in numbers</summary>
        <DataTable table={table} title="The picture in numbers" onPick={() => {}} />
      </details>
    </div>
  );
}

/** Every token of every text. The figure says how they are arranged, and the entropies are loaded here. */
export const WholeStudy = memo(({ study, figure }: { study: Study; figure: BuiltFigure }) => {
  const { data: entropies, error } = useQuery(entropiesQuery(study));
  const { texts: panels = [] } = figure;
  return (
    <FigureCard figure={figure}>
      <Failure inline title="The tokens could not be loaded." error={error} />
      {entropies && panels.length > 0 && <Picture {...{ study, panels, entropies }} />}
      {!entropies && !error && (
        <p className="pending" data-unprintable>
          Loading every token…
        </p>
      )}
    </FigureCard>
  );
});
