import { SCOPES } from "../math/distribution.ts";
import { ALPHAS, METRICS } from "../metrics/metrics.ts";
import { MAIN_STUDY } from "../study/listing.ts";
import { parseSampler, printSampler } from "../trace/sampler-spec.ts";
import { PAPER_TEMPERATURES } from "../trace/trace.ts";
import { parseLanes, printLanes } from "./lanes.ts";

export const SLIDER = { min: 0.05, max: 3, step: 0.05 };
export const MOST_LANES = 4;
export const MOST_LIVE_TOKENS = 1000;
const METRIC_FAMILIES = METRICS.map((metric) => metric.family);
const DEVICE_CHOICES = ["auto", "webgpu", "wasm"] as const;
export type DeviceChoice = (typeof DEVICE_CHOICES)[number];

export const onSlider = (temperature: number) => temperature >= SLIDER.min && temperature <= SLIDER.max;

/** A condition's id has commas of its own. */
export const joinConditions = (names: string[] | undefined) => names?.join("|");
export const splitConditions = (text: string | undefined) => (text ? text.split("|") : undefined);

/** One key of the URL. */
interface Key<Value> {
  /** The value where the key is absent, or its text makes no sense. It is never written. */
  fallback: Value;
  read(text: string): Value | undefined;
  write?(value: Value): string;
  /** It names nothing in a study, so it stays when another is opened. */
  outlastsStudy?: boolean;
}

const optionalText: Key<string | undefined> = { fallback: undefined, read: (text) => text };
const text = (fallback: string): Key<string> => ({ fallback, read: (text) => text || undefined });
const number = (isValid: (value: number) => boolean): Key<number | undefined> => ({
  fallback: undefined,
  read: (text) => (text && isValid(Number(text)) ? Number(text) : undefined),
});
const integer = (least = Number.NEGATIVE_INFINITY) => number((value) => Number.isInteger(value) && value >= least);
/** `#` has a meaning in a URL, so a choice is spelt without it. In a metric's name it stands for α, a key of its own. */
function oneOf<const Value>(choices: readonly Value[], fallback: NoInfer<Value>): Key<Value> {
  const write = (value: Value) => `${value}`.replace("#", "");
  return { fallback, write, read: (text) => choices.find((choice) => write(choice) === text) };
}
/** For a parser that throws at nonsense. */
const orNothing = (read: (text: string) => string | undefined) => (text: string) => {
  try {
    return read(text);
  } catch {
    return undefined;
  }
};
/** The lanes in their usual spelling. It throws where Live cannot run them. */
export function checkLanes(text: string): string {
  const lanes = parseLanes(text);
  if (lanes.length > MOST_LANES) throw new Error(`there are ${lanes.length}, and the most is ${MOST_LANES}`);
  if (!lanes.every(({ temperature }) => temperature === 0 || onSlider(temperature)))
    throw new Error(`each needs a temperature from ${SLIDER.min} to ${SLIDER.max}, or 0 for greedy`);
  return printLanes(lanes);
}
const laneList: Key<string> = { fallback: `${PAPER_TEMPERATURES}`, read: orNothing(checkLanes) };
const samplerSpec: Key<string | undefined> = {
  fallback: undefined,
  read: orNothing((text) => printSampler(parseSampler(text))),
};
const lasting = <Value>(key: Key<Value>): Key<Value> => ({ ...key, outlastsStudy: true });

/** Every key of the URL. Each has a row under "Links" in docs/using.md. */
export const URL_KEYS = {
  /** One of the site's studies or of this browser's, by name, and one that Figures sets beside it. */
  study: text(MAIN_STUDY),
  compare: optionalText,
  prompt: optionalText,
  /** The selected token: its trace's id, and its position from 0. */
  trace: optionalText,
  position: integer(0),
  /** The slider's temperature, where it has left the recorded one. */
  t: number(onSlider),
  /** The cut that is tried there, likewise. */
  cut: samplerSpec,
  alpha: lasting(oneOf(ALPHAS, 90)),
  scope: lasting(oneOf(SCOPES, "full")),
  shade: lasting(oneOf(METRIC_FAMILIES, "leakage#")),
  show: lasting(oneOf(["leak", "pictures", "metrics"], "leak")),
  search: text(""),
  family: text(""),
  model: lasting(optionalText),
  device: lasting(oneOf(DEVICE_CHOICES, "auto")),
  /** The samplers that Live starts its lanes with, as `lanes.ts` spells them. */
  lanes: lasting(laneList),
  /** The rest of a run that Live fills in: its prompt, seed and length, and its system prompt, or 1 for no chat template. */
  text: optionalText,
  seed: number((seed) => Number.isSafeInteger(seed) && seed >= 0),
  length: number((length) => Number.isInteger(length) && length >= 1 && length <= MOST_LIVE_TOKENS),
  system: optionalText,
  raw: oneOf([0, 1], 0),
  /** The three that Explore shows of a study with many, with commas between. */
  temperatures: optionalText,
  /** The conditions that Figures compares, that Rate ranks, or that Explore shows, with | between; and the sample in each column. */
  conditions: optionalText,
  samples: optionalText,
  /** The section of the front page to scroll to, from 1. */
  step: lasting(integer(1)),
  /** The size that every head is cut to. */
  k: integer(1),
  /** The feature that Figures draws close up, or whose values Explore shows. */
  feature: optionalText,
  /** The panel of raters; empty for all. */
  panel: text(""),
  /** The figure to scroll to, and its mark whose prompts are listed, as JSON. */
  figure: optionalText,
  mark: optionalText,
  /** Table 2: its rows, its sorted column's key (after a minus for descending), and the pair of conditions. */
  rows: oneOf(["paper", "all"], "paper"),
  sort: optionalText,
  pair: optionalText,
};
type KeyName = keyof typeof URL_KEYS;
const KEYS = Object.entries(URL_KEYS) as [KeyName, Key<unknown>][];

/** All that decides what is on screen. It is the URL's fragment: `#/route?key=value`. */
export type View = { route: string } & { [Name in KeyName]: (typeof URL_KEYS)[Name]["fallback"] };

/** Figures is compared with the paper, so it opens in the paper's scope, and does so again for each study. */
const FIGURES_DEFAULTS: Partial<View> = { scope: "head" };
const routeDefault = (route: string, name: KeyName) => (route === "figures" ? FIGURES_DEFAULTS[name] : undefined);
const defaultValue = (route: string, name: KeyName) => routeDefault(route, name) ?? URL_KEYS[name].fallback;

/** The front page's route, which a link with no keys leaves out. */
export const FRONT = "idea";
/** For each step that a link to `#/tour` may name, the section of the front page that tells it. */
const TOUR_SECTIONS = [1, 2, 3, 3, 4, 6, 6];

export function parseView(hash: string): View {
  const [, path, query] = /^#?\/?([^?]*?)\/?(?:\?(.*))?$/s.exec(hash) ?? [];
  const params = new URLSearchParams(query);
  if (path === "tour") {
    const view = parseView(`#/${FRONT}?${params}`);
    return { ...view, step: view.step && TOUR_SECTIONS[view.step - 1] };
  }
  // Keys with no route are Explore's.
  const route = path || (KEYS.some(([name]) => params.has(name)) ? "explore" : FRONT);
  const values = KEYS.map(([name, { read }]) => {
    const text = params.get(name);
    return [name, (text === null ? undefined : read(text)) ?? defaultValue(route, name)];
  });
  return { route, ...Object.fromEntries(values) };
}

export function viewHash(view: View): string {
  const written = KEYS.filter(([name]) => view[name] !== undefined && view[name] !== defaultValue(view.route, name));
  const params = new URLSearchParams(written.map(([name, { write = String }]) => [name, write(view[name])]));
  const query = `${params}`.replace(/%(40|2C|2F|3A|3D)/g, decodeURIComponent);
  return query ? `#/${view.route}?${query}` : `#/${view.route === FRONT ? "" : view.route}`;
}

/** A view of another study keeps how things are looked at, and drops all that named something in the last. */
export function inStudy(view: View, study: string): View {
  if (view.study === study) return view;
  const kept = KEYS.filter(([name, key]) => key.outlastsStudy && routeDefault(view.route, name) === undefined);
  return { ...parseView(`#/${view.route}`), ...Object.fromEntries(kept.map(([name]) => [name, view[name]])), study };
}
