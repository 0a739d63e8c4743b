import type { Softmax } from "../math/distribution.ts";

/** The shares of p, in percent, that define a plausible set. */
export const ALPHAS = [90, 95, 99] as const;
export type Alpha = (typeof ALPHAS)[number];

/** What a metric measures, which settles how it is printed and shaded. */
export type Unit = "probability" | "nats" | "distance" | "tokens" | "flag";

interface Definition {
  /** In plain words, and then in the field's. */
  name: string;
  label: string;
  formula: string;
  meaning: string;
  unit: Unit;
  /** The magnitude at which shading is at its darkest. */
  full: number;
  signed?: boolean;
  /** Whether it is the drawn token's probability, and whether it is a share of q, which a cut can make exactly 0 or 1. */
  isDrawn?: boolean;
  isShareOfQ?: boolean;
  /** Whether no sampler changes it, so that it is known even where q is not. */
  isOfPAlone?: boolean;
  /** Its value at one position. The metrics without this share their work, in `Kernel.measure`. */
  compute?(p: Softmax, q: Softmax): number;
}

const nats = (full: number) => ({ unit: "nats", full }) as const;
const probability = { unit: "probability", full: 1 } as const;
const distance = { unit: "distance", full: 1 } as const;
const tokens = { unit: "tokens", full: 50_000 } as const;

const PLAIN = {
  kl_qp: {
    name: "Sampler’s departure from the model",
    label: "KL(q‖p)",
    formula: "Σ q log(q/p)",
    meaning: "How surprising the sampler’s draws are to the model, beyond their own spread.",
    ...nats(3),
  },
  kl_pq: {
    name: "Belief that the sampler neglects",
    label: "KL(p‖q)",
    formula: "Σ p log(p/q)",
    meaning: "How much of the model’s belief the sampler neglects. It is undefined where truncation cuts a token.",
    ...nats(3),
  },
  js: {
    name: "Symmetric gap",
    label: "Jensen–Shannon",
    formula: "½ KL(p‖m) + ½ KL(q‖m), m = (p+q)/2",
    meaning: "A symmetric gap between p and q, at most log 2.",
    ...nats(0.4),
  },
  tv: {
    name: "Probability moved",
    label: "Total variation",
    formula: "½ Σ |p − q|",
    meaning: "The share of probability that temperature moves.",
    ...probability,
  },
  l2: {
    name: "Straight-line gap",
    label: "L2 distance",
    formula: "√Σ (p − q)²",
    meaning: "The straight-line distance, which the top tokens dominate.",
    ...distance,
  },
  hellinger: {
    name: "Tail-sensitive gap",
    label: "Hellinger",
    formula: "√(½ Σ (√p − √q)²)",
    meaning: "A distance that also feels many small changes in the tail.",
    ...distance,
  },
  top1_p: {
    name: "Model’s confidence",
    label: "Top token in p",
    formula: "max p",
    meaning: "How sure the model is of its favourite.",
    isOfPAlone: true,
    ...probability,
  },
  top1_q: {
    name: "Favourite’s chance",
    label: "Top token in q",
    formula: "max q",
    meaning: "The chance that the favourite is drawn.",
    isShareOfQ: true,
    ...probability,
  },
  top1_shift: {
    name: "Favourite’s gain",
    label: "Top-token shift",
    formula: "max q − max p",
    meaning: "What the favourite gains from temperature; a loss is negative.",
    signed: true,
    ...probability,
  },
  top1_changed: {
    name: "Change of favourite",
    label: "Top token changed",
    formula: "argmax p ≠ argmax q",
    meaning: "Always 0: temperature never reorders the tokens.",
    unit: "flag",
    full: 1,
    compute: (_, q) => Number(q.probabilityAtLevel(1) > q.probabilityAtLevel(0)),
  },
  margin_p: {
    name: "Favourite’s lead in the model",
    label: "Margin in p",
    formula: "p₁ − p₂",
    meaning: "The favourite’s lead over the runner-up, as the model sees it.",
    isOfPAlone: true,
    ...probability,
  },
  margin_q: {
    name: "Favourite’s lead in the draw",
    label: "Margin in q",
    formula: "q₁ − q₂",
    meaning: "The favourite’s lead over the runner-up, after temperature.",
    isShareOfQ: true,
    ...probability,
  },
  chosen_p: {
    name: "Drawn token’s plausibility",
    label: "Drawn token in p",
    formula: "p(drawn)",
    meaning: "How plausible the model found the token that was drawn.",
    isDrawn: true,
    isOfPAlone: true,
    ...probability,
  },
  chosen_q: {
    name: "Drawn token’s chance",
    label: "Drawn token in q",
    formula: "q(drawn)",
    meaning: "The chance that this token had of being drawn.",
    isDrawn: true,
    isShareOfQ: true,
    ...probability,
  },
  entropy_p: {
    name: "Model’s uncertainty",
    label: "Entropy of p",
    formula: "−Σ p log p",
    meaning: "How unsure the model is.",
    isOfPAlone: true,
    ...nats(10),
  },
  entropy_q: {
    name: "Draw’s uncertainty",
    label: "Entropy of q",
    formula: "−Σ q log q",
    meaning: "How unpredictable the draw is.",
    ...nats(10),
  },
  entropy_shift: {
    name: "Uncertainty added",
    label: "Entropy shift",
    formula: "H(q) − H(p)",
    meaning: "The uncertainty that temperature adds; what it removes is negative.",
    signed: true,
    ...nats(6),
  },
} satisfies Record<string, Definition>;

/** In ids and texts, `#` stands for α in percent. */
const BY_ALPHA = {
  "n#_p": {
    name: "Plausible set’s size at #%",
    label: "Width of p, n#",
    formula: "fewest top tokens with #% of p",
    meaning: "The size of the plausible set: how many tokens the model takes seriously.",
    isOfPAlone: true,
    ...tokens,
  },
  "n#_q": {
    name: "Sampled set’s size at #%",
    label: "Width of q, n#",
    formula: "fewest top tokens with #% of q",
    meaning: "How many tokens the sampler really draws from.",
    ...tokens,
  },
  "flattening#": {
    name: "Tokens added at #%",
    label: "Flattening at #%",
    formula: "n#(q) − n#(p)",
    meaning: "How many tokens temperature adds to the running; a narrowing is negative.",
    signed: true,
    ...tokens,
  },
  "post_cum_on_pre#": {
    name: "Chance of a plausible draw at #%",
    label: "q on p’s #% set",
    formula: "q’s mass on the top n#(p) tokens",
    meaning: "The chance that the draw stays in the plausible set.",
    isShareOfQ: true,
    ...probability,
  },
  "pre_cum_on_post#": {
    name: "Belief covered at #%",
    label: "p on q’s #% set",
    formula: "p’s mass on the top n#(q) tokens",
    meaning: "How much of the model’s belief the sampler’s main tokens cover.",
    ...probability,
  },
} satisfies Record<string, Definition>;

/** Shown beside the paper's metrics, but not made into features: each is one minus another quantity. */
const SHOWN_ONLY = {
  "leakage#": {
    name: "Leakage at #%",
    label: "Leakage at #%",
    formula: "q’s mass outside the top n#(p) tokens",
    meaning: "The chance of drawing a token from outside the plausible set.",
    ...probability,
  },
  "outside_p#": {
    name: "Model’s own leakage at #%",
    label: "p outside its #% set",
    formula: "p’s mass outside the top n#(p) tokens",
    meaning: "What the model itself leaves outside the plausible set: leakage at T = 1.",
    isOfPAlone: true,
    ...probability,
  },
} satisfies Record<string, Definition>;

/** A metric before α is chosen. */
export type MetricFamily = keyof typeof PLAIN | keyof typeof BY_ALPHA | keyof typeof SHOWN_ONLY;
type WithAlpha<T> = T extends `${infer Before}#${infer After}` ? `${Before}${Alpha}${After}` : T;
export type MetricId = WithAlpha<MetricFamily>;

export interface Metric extends Definition {
  id: MetricId;
  family: MetricFamily;
  alpha?: Alpha;
  /** Its place in a row of values. */
  index: number;
  /** Whether the paper aggregates it into features. */
  hasFeatures: boolean;
}

/** The one table of metrics. Menus, tooltips, features and the reference in the docs are all made from it. */
export const METRICS: Metric[] = Object.entries<Definition>({ ...SHOWN_ONLY, ...PLAIN, ...BY_ALPHA })
  .flatMap(([family, definition]) =>
    (family.includes("#") ? ALPHAS : [undefined]).map((alpha) => {
      const fill = (text: string) => text.replaceAll("#", `${alpha}`);
      return {
        ...definition,
        id: fill(family) as MetricId,
        family: family as MetricFamily,
        alpha,
        name: fill(definition.name),
        label: fill(definition.label),
        formula: fill(definition.formula),
        hasFeatures: !(family in SHOWN_ONLY),
      };
    }),
  )
  .map((metric, index) => ({ ...metric, index }));

export const METRIC = Object.fromEntries(METRICS.map((metric) => [metric.id, metric])) as Record<MetricId, Metric>;

/** One metric of each family. */
export function metricsAt(alpha: Alpha): Metric[] {
  return METRICS.filter((metric) => (metric.alpha ?? alpha) === alpha);
}

export function metricAt(family: MetricFamily, alpha: Alpha): Metric {
  return METRIC[family.replace("#", `${alpha}`) as MetricId];
}
