import { useEffect } from "react";
import { useKeys } from "../ui/use-keys.ts";
import { live } from "./use-live.ts";

let usingPointer = false;
addEventListener("pointerdown", () => (usingPointer = true), true);
addEventListener("keydown", ({ key }) => (usingPointer &&= key !== "Tab"), true);

/** A click leaves the focus on a button, where Space would press it again. One that Tab has reached keeps its Space. */
function takeSpaceFromClicked(event: KeyboardEvent): void {
  const { key, target, repeat } = event;
  if (key !== " " || !usingPointer || !(target instanceof HTMLElement)) return;
  if (!target.matches("button, a, summary, select, [type=radio]") || target.closest("[popover], dialog")) return;
  event.preventDefault();
  target.blur();
  if (!repeat) live.playOrPause();
}

/** Space plays or pauses, whatever was clicked last. */
export function useSpaceKey(): void {
  useKeys({ " ": live.playOrPause }, { repeat: false });
  useEffect(() => {
    addEventListener("keydown", takeSpaceFromClicked, true);
    return () => removeEventListener("keydown", takeSpaceFromClicked, true);
  }, []);
}
