import { useEffect, useEffectEvent } from "react";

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
