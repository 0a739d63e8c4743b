import { useEffect, useEffectEvent } from "react";

export interface TokenMoves {
  move(across: number, along: number): void;
  jump(direction: 1 | -1): void;
}

/** For the guide. */
export const KEYS = [
  ["← →", "The token before or after"],
  ["↑ ↓", "The same position in the trace before or after"],
  ["Home End", "The first or last token"],
  ["N", "The next draw from outside the plausible set; with Shift, the one before"],
  ["A", "Where the text comes apart; again, where the next one does"],
  ["D", "Draw 1,000 times at this token"],
  ["[ ]", "The prompt before or after"],
  ["/", "Search the prompts"],
  ["Space", "In Live, play or pause"],
  ["PgDn PgUp", "In Live, one token on or back"],
  ["?", "This guide"],
];

const TAKES_ALL = "textarea, input:not([type=range], [type=radio]), [popover], dialog";

function controlsThatNeed(key: string): string {
  // A clicker must go on stepping after a slider or a list has been touched.
  if (key.startsWith("Page")) return TAKES_ALL;
  if (key === "Enter" || key === " ") return `${TAKES_ALL}, button, a, summary, select, [type=radio]`;
  return key.length === 1 ? `${TAKES_ALL}, select:not(.transport *)` : `${TAKES_ALL}, select, input`;
}

/** Listens for single keys anywhere on the page, except where a control needs them. */
export function useKeys(actions: Record<string, (() => void) | undefined>, { repeat = true } = {}): void {
  const onKey = useEffectEvent((event: KeyboardEvent) => {
    if (event.defaultPrevented || event.ctrlKey || event.metaKey || (event.altKey && event.key.length > 1)) return;
    if (event.target instanceof Element && event.target.closest(controlsThatNeed(event.key))) return;
    const action = actions[event.key];
    if (!action) return;
    event.preventDefault();
    if (repeat || !event.repeat) action();
  });
  useEffect(() => {
    addEventListener("keydown", onKey);
    return () => removeEventListener("keydown", onKey);
  }, []);
}

export function useTokenKeys({ move, jump }: TokenMoves): void {
  useKeys({
    ArrowLeft: () => move(0, -1),
    ArrowRight: () => move(0, 1),
    ArrowUp: () => move(-1, 0),
    ArrowDown: () => move(1, 0),
    Home: () => move(0, Number.NEGATIVE_INFINITY),
    End: () => move(0, Number.POSITIVE_INFINITY),
    n: () => jump(1),
    N: () => jump(-1),
  });
}
