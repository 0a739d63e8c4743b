/** The shares of p, in percent, that define a plausible set. */
export const ALPHAS = [90, 95, 99] as const;
export type Alpha = (typeof ALPHAS)[number];

/** What a metric measures, which settles how it is printed and shaded. */
export type Unit = "probability" | "nats" | "distance" | "tokens" | "flag";

interface Definition {
  label: string;
  formula: string;
  meaning: string;
  unit: Unit;
  /** The magnitude at which shading is at its darkest. */
  full: number;
  signed?: boolean;
}

const nats = (full: number) => ({ unit: "nats", full }) as const;
const probability = { unit: "probability", full: 1 } as const;
const distance = { unit: "distance", full: 1 } as const;
const tokens = { unit: "tokens", full: 50_000 } as const;

const PLAIN = {
  kl_qp: {
    label: "KL(q‖p)",
    formula: "Σ q log(q/p)",
    meaning: "How surprising the sampler’s draws are to the model, beyond their own spread.",
    ...nats(3),
  },
  kl_pq: {
    label: "KL(p‖q)",
    formula: "Σ p log(p/q)",
    meaning: "How much of the model’s belief the sampler neglects. It is undefined where truncation cuts a token.",
    ...nats(3),
  },
  js: {
    label: "Jensen–Shannon",
    formula: "½ KL(p‖m) + ½ KL(q‖m), m = (p+q)/2",
    meaning: "A symmetric gap between p and q, at most log 2.",
    ...nats(0.4),
  },
  tv: {
    label: "Total variation",
    formula: "½ Σ |p − q|",
    meaning: "The share of probability that temperature moves.",
    ...probability,
  },
  l2: {
    label: "L2 distance",
    formula: "√Σ (p − q)²",
    meaning: "The straight-line distance, which the top tokens dominate.",
    ...distance,
  },
  hellinger: {
    label: "Hellinger",
    formula: "√(½ Σ (√p − √q)²)",
    meaning: "A distance that also feels many small changes in the tail.",
    ...distance,
  },
  top1_p: {
    label: "Top token in p",
    formula: "max p",
    meaning: "How sure the model is of its favourite.",
    ...probability,
  },
  top1_q: {
    label: "Top token in q",
    formula: "max q",
    meaning: "The chance that the favourite is drawn.",
    ...probability,
  },
  top1_shift: {
    label: "Top-token shift",
    formula: "max q − max p",
    meaning: "What the favourite gains from temperature; a loss is negative.",
    signed: true,
    ...probability,
  },
  top1_changed: {
    label: "Top token changed",
    formula: "argmax p ≠ argmax q",
    meaning: "Always 0: temperature never reorders the tokens.",
    unit: "flag",
    full: 1,
  },
  margin_p: {
    label: "Margin in p",
    formula: "p₁ − p₂",
    meaning: "The favourite’s lead over the runner-up, as the model sees it.",
    ...probability,
  },
  margin_q: {
    label: "Margin in q",
    formula: "q₁ − q₂",
    meaning: "The favourite’s lead over the runner-up, after temperature.",
    ...probability,
  },
  chosen_p: {
    label: "Drawn token in p",
    formula: "p(drawn)",
    meaning: "How plausible the model found the token that was drawn.",
    ...probability,
  },
  chosen_q: {
    label: "Drawn token in q",
    formula: "q(drawn)",
    meaning: "The chance that this token had of being drawn.",
    ...probability,
  },
  entropy_p: { label: "Entropy of p", formula: "−Σ p log p", meaning: "How unsure the model is.", ...nats(10) },
  entropy_q: { label: "Entropy of q", formula: "−Σ q log q", meaning: "How unpredictable the draw is.", ...nats(10) },
  entropy_shift: {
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
    label: "Width of p, n#",
    formula: "fewest top tokens with #% of p",
    meaning: "The size of the plausible set: how many tokens the model takes seriously.",
    ...tokens,
  },
  "n#_q": {
    label: "Width of q, n#",
    formula: "fewest top tokens with #% of q",
    meaning: "How many tokens the sampler really draws from.",
    ...tokens,
  },
  "flattening#": {
    label: "Flattening at #%",
    formula: "n#(q) − n#(p)",
    meaning: "How many tokens temperature adds to the running; a narrowing is negative.",
    signed: true,
    ...tokens,
  },
  "post_cum_on_pre#": {
    label: "q on p’s #% set",
    formula: "q’s mass on the top n#(p) tokens",
    meaning: "The chance that the draw stays in the plausible set.",
    ...probability,
  },
  "pre_cum_on_post#": {
    label: "p on q’s #% set",
    formula: "p’s mass on the top n#(q) tokens",
    meaning: "How much of the model’s belief the sampler’s main tokens cover.",
    ...probability,
  },
} satisfies Record<string, Definition>;

/** Shown beside the paper's metrics, but not made into features: each is one minus another quantity. */
const SHOWN_ONLY = {
  "leakage#": {
    label: "Leakage at #%",
    formula: "q’s mass outside the top n#(p) tokens",
    meaning: "The chance of drawing a token from outside the plausible set.",
    ...probability,
  },
  "outside_p#": {
    label: "p outside its #% set",
    formula: "p’s mass outside the top n#(p) tokens",
    meaning: "What the model itself leaves outside the plausible set: leakage at T = 1.",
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
  featured: boolean;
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
        label: fill(definition.label),
        formula: fill(definition.formula),
        featured: !(family in SHOWN_ONLY),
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
