import { SCOPES, type Scope } from "../math/distribution.ts";
import { ALPHAS, type Alpha, METRICS, type MetricFamily } from "../metrics/metrics.ts";
import { MAIN_STUDY } from "../study/listing.ts";
import { PAPER_TEMPERATURES } from "../trace/trace.ts";

export const SLIDER = { min: 0.05, max: 3, step: 0.05 };
export const MOST_LANES = 4;
const DEVICE_CHOICES = ["auto", "webgpu", "wasm"] as const;
export type DeviceChoice = (typeof DEVICE_CHOICES)[number];

/** All that decides what is on screen. It is the URL's fragment: `#/route?key=value`. */
export interface View {
  route: string;
  /** One of the site's studies or of this browser's, by name, and one that Figures sets beside it. */
  study: string;
  compare?: string;
  prompt?: string;
  /** The selected token: its trace's id, and its position from 0. */
  trace?: string;
  position?: number;
  /** The slider's temperature, where it has left the recorded one. */
  t?: number;
  alpha: Alpha;
  scope: Scope;
  shade: MetricFamily;
  show: "pictures" | "metrics";
  search: string;
  family: string;
  model?: string;
  device: DeviceChoice;
  /** The temperatures that Live starts its lanes at, with commas between. */
  lanes: string;
  /** The three that Explore shows of a study with many, likewise. */
  temperatures?: string;
  /** The step of the tour, from 1. */
  step?: number;
  /** The size that every head is cut to. */
  k?: number;
  /** The feature that Figures draws close up, or whose values Explore shows. */
  feature?: string;
  /** The panel of raters; empty for all. */
  panel: string;
  /** The figure to scroll to, and its mark whose prompts are listed, as JSON. */
  figure?: string;
  mark?: string;
  /** Table 2: its rows, its sorted column from 1 (negative for descending), and the pair of temperatures. */
  rows: "paper" | "all";
  sort?: number;
  pair?: string;
}

const DEFAULTS: View = {
  route: "explore",
  study: MAIN_STUDY,
  alpha: 90,
  scope: "full",
  shade: "leakage#",
  show: "pictures",
  panel: "",
  rows: "paper",
  search: "",
  family: "",
  device: "auto",
  lanes: `${PAPER_TEMPERATURES}`,
};

/** Figures is compared with the paper, so it opens in the paper's scope. */
const defaultsFor = (route: string): View => (route === "figures" ? { ...DEFAULTS, scope: "head" } : DEFAULTS);

/** `#` has a meaning in a URL, and α is a key of its own. */
const spell = (value: unknown, key: string) => (key === "shade" ? `${value}`.replace("#", "") : `${value}`);

export const onSlider = (temperature: number) => temperature >= SLIDER.min && temperature <= SLIDER.max;
export const parseLanes = ({ lanes }: Pick<View, "lanes">) => lanes.split(",").map(Number);
const isLanes = (lanes = "") => parseLanes({ lanes }).length <= MOST_LANES && parseLanes({ lanes }).every(onSlider);

/** A value that makes no sense falls back on the default. */
export function parseView(hash: string): View {
  const [, path, query] = /^#?\/?([^?]*)\??(.*)$/s.exec(hash) ?? [];
  const route = path.replace(/\/$/, "") || DEFAULTS.route;
  const params = new URLSearchParams(query);
  const text = (key: string) => params.get(key) ?? undefined;
  const number = (key: string, valid: (value: number) => boolean) => {
    const value = Number(text(key) || Number.NaN);
    return valid(value) ? value : undefined;
  };
  const oneOf = <K extends keyof View>(key: K, choices: readonly View[K][]) =>
    choices.find((choice) => spell(choice, key) === text(key)) ?? defaultsFor(route)[key];
  return {
    route,
    study: text("study") || MAIN_STUDY,
    compare: text("compare"),
    prompt: text("prompt"),
    trace: text("trace"),
    position: number("position", (value) => Number.isInteger(value) && value >= 0),
    t: number("t", onSlider),
    alpha: oneOf("alpha", ALPHAS),
    scope: oneOf("scope", SCOPES),
    shade: oneOf(
      "shade",
      METRICS.map((metric) => metric.family),
    ),
    show: oneOf("show", ["pictures", "metrics"]),
    search: text("search") ?? "",
    family: text("family") ?? "",
    model: text("model"),
    device: oneOf("device", DEVICE_CHOICES),
    lanes: isLanes(text("lanes")) ? `${parseLanes({ lanes: text("lanes") ?? "" })}` : DEFAULTS.lanes,
    temperatures: text("temperatures"),
    step: number("step", (value) => Number.isInteger(value) && value > 0),
    k: number("k", (value) => Number.isInteger(value) && value > 0),
    feature: text("feature"),
    panel: text("panel") ?? "",
    figure: text("figure"),
    mark: text("mark"),
    rows: oneOf("rows", ["paper", "all"]),
    sort: number("sort", Number.isInteger),
    pair: text("pair"),
  };
}

export function viewHash({ route, ...rest }: View): string {
  const entries = Object.entries(rest).filter(
    ([key, value]) => value !== undefined && value !== defaultsFor(route)[key as keyof View],
  );
  const query = `${new URLSearchParams(entries.map(([key, value]) => [key, spell(value, key)]))}`.replace(
    /%(40|2C|2F|3A)/g,
    decodeURIComponent,
  );
  return `#/${route}${query && `?${query}`}`;
}
