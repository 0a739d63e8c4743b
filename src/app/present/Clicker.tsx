import { useEffect, useEffectEvent } from "react";
import { useKeys } from "../ui/use-keys.ts";
import type { Move } from "./use-talk.ts";

/** Listens for a clicker's two keys, and says what each would do now. */
export function Clicker({ back, forward }: { back: Move; forward?: Move }) {
  const moves: Record<string, Move | undefined> = { PageUp: back, PageDown: forward };
  // No field or menu that happens to have the focus may swallow these.
  const onKey = useEffectEvent((event: KeyboardEvent) => {
    if (!(event.key in moves) || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    if (event.target instanceof HTMLInputElement) event.target.blur();
    if (!event.repeat || moves[event.key]?.repeats) moves[event.key]?.make();
  });
  useEffect(() => {
    addEventListener("keydown", onKey, true);
    return () => removeEventListener("keydown", onKey, true);
  }, []);
  useKeys({ ArrowLeft: back.make }, { repeat: Boolean(back.repeats) });
  useKeys({ ArrowRight: forward?.make }, { repeat: Boolean(forward?.repeats) });
  return (
    <p className="clicker">
      <span>
        <kbd>Page Up</kbd> {back.meaning}
      </span>
      {forward && (
        <span>
          <kbd>Page Down</kbd> {forward.meaning}
        </span>
      )}
    </p>
  );
}
