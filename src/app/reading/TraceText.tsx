import { type CSSProperties, memo, type SyntheticEvent, useEffect, useLayoutEffect, useMemo, useRef } from "react";
import { shadeScale } from "../../charts/shading.ts";
import type { Metric } from "../../metrics/metrics.ts";
import { isSample } from "../../trace/condition.ts";
import { firstSampler, type Sampler, truncationName } from "../../trace/sampler.ts";
import { shownTokenTexts } from "../../trace/text.ts";
import type { Trace } from "../../trace/trace.ts";
import { visible } from "../../util/format.ts";
import { keepAtEnd, keepFramed, keepRevealed } from "./chosen-token.ts";

/**
 * The sign that makes a token with no ink visible and selectable. The stylesheet draws it, so it is no part of the
 * text that is copied or read aloud.
 */
function signFor(text: string, isEnd: boolean): string | undefined {
  if (isEnd) return "end";
  if (text === "") return "◌";
  if (/[^\p{Z}\p{C}\p{Default_Ignorable_Code_Point}]/u.test(text)) return text.startsWith("\n") ? "↵" : undefined;
  if (text.includes("\n")) return "↵";
  return /^[ \t\r]/.test(text) ? visible(text[0]) : "◌";
}

/** For each position, what it begins with: a change of settings, a branching, or the text's coming apart. */
function describeEvents(trace: Trace, apartAt?: number): (string | undefined)[] {
  // A sample's heading already names its cuts.
  let before: Sampler = isSample(trace) ? firstSampler(trace) : { temperature: trace.temperature };
  return trace.steps.map(({ sampler = before, picked }, position) => {
    const [cuts, cutsBefore] = [sampler, before].map(truncationName);
    const events = [
      position === trace.parent?.position && (picked ? "picked" : "drawn again"),
      sampler.temperature !== before.temperature && `T = ${sampler.temperature}`,
      cuts !== cutsBefore && (cuts || "no cut"),
      position === apartAt && "comes apart",
    ];
    before = sampler;
    return events.filter(Boolean).join(", ") || undefined;
  });
}

interface TokenProps {
  position: number;
  text: string;
  isEnd: boolean;
  shade: number;
  negative: boolean;
  stray: boolean;
  /** Shared with the trace that this one branches from. */
  inherited: boolean;
  /** What happened here besides a draw. */
  event?: string;
}

const Token = memo(({ position, text, isEnd, shade, negative, stray, inherited, event }: TokenProps) => {
  // A word's leading space may stay behind on the line before, so the underline and the frame leave it out.
  const lead = /^ \S/.test(text) ? " " : "";
  return (
    <span
      data-position={position}
      className={`token${stray ? " stray" : ""}${negative ? " negative" : ""}${inherited ? " inherited" : ""}`}
      data-event={event}
      style={{ "--shade": shade.toFixed(3) } as CSSProperties}
    >
      {lead}
      <span data-sign={signFor(text, isEnd)}>{text.slice(lead.length)}</span>
    </span>
  );
});

interface TraceTextProps {
  trace: Trace;
  metric: Metric;
  values: number[];
  strays: boolean[];
  apartAt?: number;
  selected?: number;
  following?: boolean;
  onHover?: (position?: number) => void;
  onSelect: (position: number) => void;
}

function targetPosition({ target }: SyntheticEvent): number | undefined {
  const position = (target as Element).closest<HTMLElement>(".token")?.dataset.position;
  return position === undefined ? undefined : Number(position);
}

/** A trace's text as it was written, each token shaded by the metric. */
export const TraceText = memo(
  ({ trace, metric, values, strays, apartAt, selected, following, onHover, onSelect }: TraceTextProps) => {
    const box = useRef<HTMLDivElement>(null);
    const words = useRef<HTMLDivElement>(null);
    const frames = useRef<HTMLDivElement>(null);
    const texts = useMemo(() => shownTokenTexts(trace), [trace]);
    const events = useMemo(() => describeEvents(trace, apartAt), [trace, apartAt]);
    const shades = useMemo(() => values.map(shadeScale(metric)), [values, metric]);
    const length = texts.length;

    const tokens = useMemo(
      () =>
        texts.map((text, position) => (
          <Token
            // biome-ignore lint/suspicious/noArrayIndexKey: a token's position is its identity
            key={position}
            position={position}
            text={text}
            isEnd={trace.end === "eos" && position === length - 1}
            shade={shades[position]}
            negative={values[position] < 0}
            stray={strays[position]}
            inherited={position < (trace.parent?.position ?? 0)}
            event={events[position]}
          />
        )),
      [trace, texts, length, shades, values, strays, events],
    );

    // The mark is set by hand, since React would go through every token to move it.
    useLayoutEffect(() => {
      const token = selected !== undefined && tokens[selected] && words.current?.children[selected];
      if (token && frames.current) return keepFramed(frames.current, token);
    }, [selected, tokens]);
    useEffect(() => {
      const token = selected !== undefined && !following && words.current?.children[selected];
      if (token && box.current) return keepRevealed(box.current, token);
    }, [selected, following]);
    useEffect(() => {
      if (following && length > 0 && box.current) return keepAtEnd(box.current);
    }, [following, length]);

    return (
      // biome-ignore lint/a11y: the arrow keys walk the tokens from anywhere
      <div
        className="text"
        ref={box}
        // biome-ignore lint/a11y/noNoninteractiveTabindex: a box that scrolls must take the focus
        tabIndex={0}
        onPointerOver={(event) => event.pointerType === "mouse" && onHover?.(targetPosition(event))}
        onPointerLeave={() => onHover?.()}
        onClick={(event) => {
          const position = targetPosition(event);
          if (position !== undefined) onSelect(position);
        }}
      >
        <div className="frames" ref={frames} />
        <div className="tokens" ref={words}>
          {tokens}
        </div>
      </div>
    );
  },
);
