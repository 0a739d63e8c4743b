import { create } from "zustand";
import { FRONT, inStudy, parseView, type View, viewHash } from "./url.ts";

export const useView = create<View>(() => parseView(location.hash));

/** Browsers stop taking history changes at 100 in ten seconds, which a held key would pass. */
const MOST_WRITES = 60;
const WINDOW_MS = 10_000;
/** A gesture that has been still for this long gets its URL. */
const REST_MS = 400;

let writes: number[] = [];
/** How the view is to enter the history, while the URL lags behind it. */
let owed: "pushState" | "replaceState" | undefined;
let timer: ReturnType<typeof setTimeout> | undefined;
let lastGesture: string | undefined;
let isDragging = false;

/** Brings the URL up to date, which costs the browser about a frame's time. */
function catchUp(): void {
  clearTimeout(timer);
  if (!owed) return;
  writes.push(performance.now());
  history[owed](null, "", viewHash(useView.getState()));
  owed = undefined;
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
  if (!continues) catchUp();
  useView.setState(change);
  owed ??= continues ? "replaceState" : "pushState";
  writes = writes.filter((time) => time > performance.now() - WINDOW_MS);
  const isNewToken = change.position !== undefined && change.position !== before.position;
  clearTimeout(timer);
  if (continues && (isDragging || writes.length >= MOST_WRITES)) timer = setTimeout(catchUp, REST_MS);
  // The token is painted first.
  else if (isNewToken) timer = setTimeout(catchUp);
  else catchUp();
}

/** Changes the view and the URL, with no new entry in the history. */
export function replaceView(change: Partial<View>): void {
  useView.setState(change);
  owed ??= "replaceState";
  catchUp();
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
  catchUp();
});

addEventListener("popstate", () => {
  owed = lastGesture = undefined;
  useView.setState(parseView(location.hash), true);
});
