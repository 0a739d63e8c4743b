// The reader's place on the page: where to go, what is unfolded, and what Back returns to.
import { useEffect } from "react";
import { create } from "zustand";

/** A figure to scroll to. Without an `offset` from the top of the screen, one that is in view stays put unless `forced`. */
interface Destination {
  id: string;
  offset?: number;
  forced?: boolean;
}

/** `scrolls` are those of the boxes that name themselves in `data-keeps-scroll`, and `listed` is the list's length. */
interface Place extends Destination {
  scrolls: Record<string, [left: number, top: number]>;
  listed: number;
}

export const useDestination = create<{ to?: Destination }>(() => ({}));
export const useUnfolded = create<Record<string, boolean>>(() => ({}));
/** The figures that turn out not to apply to the study. */
export const useAbsent = create<Record<string, boolean>>(() => ({}));

export const unfold = (id: string) => useUnfolded.setState({ [id]: true });

export function goTo(to: Destination | undefined): void {
  if (to && to.offset === undefined) unfold(to.id);
  useDestination.setState({ to });
}

/** The last figure that starts above the middle of the screen. */
export function findCurrentSlot(): Element | undefined {
  const slots = [...document.querySelectorAll(".slot:not(:empty)")];
  return slots.findLast((slot) => slot.getBoundingClientRect().top < innerHeight / 2) ?? slots[0];
}

/** How far a figure lies above or below the screen. */
export function measureDistance(id: string): number {
  const { top = 0, bottom = 0 } = document.getElementById(id)?.getBoundingClientRect() ?? {};
  return Math.max(0, top - innerHeight, -bottom);
}

/** Where the reader was, if this entry of the history has been visited before. */
export const readPlace = (): Place | undefined => history.state?.figuresPlace;

function notePlace(): void {
  const slot = findCurrentSlot();
  if (!slot) return;
  const boxes = [...document.querySelectorAll<HTMLElement>("[data-keeps-scroll]")];
  const figuresPlace: Place = {
    id: slot.id,
    offset: slot.getBoundingClientRect().top,
    scrolls: Object.fromEntries(boxes.map((box) => [box.dataset.keepsScroll, [box.scrollLeft, box.scrollTop]])),
    listed: document.querySelectorAll(".behind li").length,
  };
  history.replaceState({ ...history.state, figuresPlace }, "");
}

/** Notes the place before anything that may lead away, since afterwards the history has moved on. */
export function useKeptPlace(): void {
  useEffect(() => {
    const listening = new AbortController();
    const options = { capture: true, signal: listening.signal };
    addEventListener("click", notePlace, options);
    addEventListener("keydown", ({ key, repeat }) => ["Enter", " "].includes(key) && !repeat && notePlace(), options);
    return () => listening.abort();
  }, []);
}

/** Puts a box that has `data-keeps-scroll` back as it was left. */
export function restoreScroll(box: HTMLElement | null): void {
  const kept = box && readPlace()?.scrolls[box.dataset.keepsScroll ?? ""];
  if (kept) box.scrollTo(...kept);
}
