import { type ReactNode, useEffect, useRef, useState } from "react";
import type { Packet } from "../../judge/packet.ts";
import type { Ranking } from "../../study/rankings.ts";
import { Choice } from "../ui/Choice.tsx";
import { useKeys } from "../ui/use-keys.ts";

interface BallotProps {
  packet: Packet;
  /** The ballot on these traces that was undone, if any, whose ranks are filled in again. */
  start: Ranking[];
  onCast: (ranks: Record<string, number>) => void;
  /** More buttons. */
  children: ReactNode;
}

/** One prompt's responses, blind, and a rank for each. 0 is no rank yet. */
export function Ballot({ packet, start, onCast, children }: BallotProps) {
  const { labels, blind } = packet;
  const [ranks, setRanks] = useState(() =>
    packet.traces.map(({ id }) => start.find(({ trace_id }) => trace_id === id)?.rank ?? 0),
  );
  const [at, setAt] = useState(0);
  const heading = useRef<HTMLHeadingElement>(null);
  // A new prompt starts at its top, and takes the focus from the button that brought it.
  useEffect(() => heading.current?.focus(), []);

  const whole = ranks.every(Boolean);
  const cast = () => whole && onCast(Object.fromEntries(labels.map((label, i) => [label, ranks[i]])));
  const move = (by: number) => setAt((at + by + labels.length) % labels.length);
  function give(index: number, rank: number): void {
    // Enter submits next, wherever the focus had wandered.
    if (document.activeElement?.matches("summary, button, a")) heading.current?.focus({ preventScroll: true });
    setRanks(ranks.with(index, rank));
    setAt((index + 1) % labels.length);
  }
  useKeys(
    {
      ...Object.fromEntries(labels.map((_, i) => [`${i + 1}`, () => give(at, i + 1)])),
      ArrowLeft: () => move(-1),
      ArrowRight: () => move(1),
      Enter: cast,
    },
    { repeat: false },
  );

  return (
    <>
      <h1 ref={heading} tabIndex={-1} dir="auto">
        {blind.prompt}
      </h1>
      {/* biome-ignore lint/a11y/noStaticElementInteractions: the page's keys leave Enter to a radio button, which has no use for it */}
      <div className="responses" onKeyDown={({ key, repeat }) => key === "Enter" && !repeat && cast()}>
        {labels.map((label, i) => (
          <section key={label} className={i === at ? "response current" : "response"} aria-label={`Response ${label}`}>
            <h2>{label}</h2>
            <p dir="auto">{blind.responses[label]}</p>
            <Choice
              label={`Rank of ${label}`}
              prefix="Rank"
              value={ranks[i]}
              options={labels.map((_, r) => ({ value: r + 1, label: `${r + 1}` }))}
              onChange={(rank) => give(i, rank)}
            />
          </section>
        ))}
      </div>
      <div className="fields ballot-bar">
        <span className="hint">Type a rank for each in turn, such as 2, 1, 3; or 1, 1, 3 for a tie.</span>
        <output>{labels.map((label, i) => `${label} ${ranks[i] || "–"}`).join(" · ")}</output>
        {children}
        <button type="button" className="primary" disabled={!whole} onClick={cast}>
          Submit <kbd>Enter</kbd>
        </button>
      </div>
    </>
  );
}
