import { create } from "zustand";
import { FRONT, inStudy, parseView, type View, viewHash } from "./url.ts";

export const useView = create<View>(() => parseView(location.hash));

/** Browsers stop taking history changes at 100 in ten seconds, which a held key would pass. */
const MOST_WRITES = 60;
const WINDOW_MS = 10_000;
const CATCH_UP_MS = 400;

let writes: number[] = [];
let catchUp: ReturnType<typeof setTimeout> | undefined;
let lastGesture: string | undefined;
/** Each write costs the browser about a frame, so during a drag the URL waits for the slider to rest. */
let isDragging = false;

function write(method: "pushState" | "replaceState"): void {
  clearTimeout(catchUp);
  catchUp = undefined;
  writes.push(performance.now());
  history[method](null, "", viewHash(useView.getState()));
}

/**
 * Changes the view and the URL. Changes in a row that name the same `gesture`, such as the steps of a drag, make one
 * entry in the history.
 */
export function navigate(change: Partial<View>, gesture?: string): void {
  const before = useView.getState();
  if (viewHash({ ...before, ...change }) === viewHash(before)) return;
  const continues = gesture !== undefined && gesture === lastGesture;
  lastGesture = gesture;
  if (!continues && catchUp) write("replaceState");
  useView.setState(change);
  writes = writes.filter((time) => time > performance.now() - WINDOW_MS);
  if (!continues) write("pushState");
  else if (!isDragging && writes.length < MOST_WRITES) write("replaceState");
  else {
    clearTimeout(catchUp);
    catchUp = setTimeout(() => write("replaceState"), CATCH_UP_MS);
  }
}

/** Changes the view and the URL, with no new entry in the history. */
export function replaceView(change: Partial<View>): void {
  useView.setState(change);
  write("replaceState");
}

/** Clears the selected token, for when the traces change. */
export const NO_SELECTION = { trace: undefined, position: undefined, t: undefined, cut: undefined };

/** In Live, makes the inspector follow the newest token of a trace, or by default of the hottest. */
export function followLane(trace: string | undefined): void {
  if (routePage(useView.getState().route) === "live") navigate({ ...NO_SELECTION, trace }, "follow");
}

/** Presenter mode is Live in another dress. */
const routePage = (route: string) => (route === "present" ? "live" : route);

const left = new Map<string, View>();
const remember = (view: View) => left.set(routePage(view.route), { ...view, mark: undefined });
remember(useView.getState());
useView.subscribe(remember);

/** A page's view as it was left. */
export function pageView(route: string): View {
  return inStudy({ ...(left.get(routePage(route)) ?? parseView(`#/${route}`)), route }, useView.getState().study);
}

/** A link to the start of a page, in the open study. */
export function linkTo(route: string, change: Partial<View> = {}): string {
  return viewHash({ ...parseView(`#/${route}`), study: useView.getState().study, ...change });
}

/** Live and the front page do not show the open study. */
export const showsOpenStudy = (route: string) => routePage(route) !== "live" && route !== FRONT;

/** From a page that would not show it, this also goes to Explore. */
export function chooseStudy(study: string): void {
  const view = useView.getState();
  navigate(inStudy(showsOpenStudy(view.route) ? view : pageView("explore"), study));
}

// Each drag of a slider is a gesture of its own.
addEventListener("pointerdown", ({ target }) => {
  isDragging = target instanceof Element && target.matches("[type=range]");
  if (isDragging) lastGesture = undefined;
});

addEventListener("pointerup", () => {
  isDragging = false;
  if (catchUp) write("replaceState");
});

addEventListener("popstate", () => {
  clearTimeout(catchUp);
  catchUp = lastGesture = undefined;
  useView.setState(parseView(location.hash), true);
});
