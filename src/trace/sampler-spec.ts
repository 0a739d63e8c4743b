// A sampler's cuts as one line of text, for the command line and for links: `none`, a preset's name, or keys as in
// `top_k=40,top_p=0.95,order=before`. The temperature is given apart.
import { quote } from "../util/errors.ts";
import { validate } from "../util/validate.ts";
import { CUTS } from "./cuts.ts";
import { activeCuts, samplerSchema, type Truncation } from "./sampler.ts";

/** What each library cuts when it samples and neither the model's files nor the user say otherwise. */
export const PRESETS: Record<string, Truncation> = {
  none: {},
  "llama.cpp": { top_k: 40, top_p: 0.95, min_p: 0.05, order: "before" },
  transformers: { top_k: 50 },
};

const KEYS = [...CUTS.map(({ key }) => key), "order"];

/** Samplers that q cannot follow, by the names and keys that the libraries give them. */
const REFUSED: [RegExp, string][] = [
  [/penalt|^dry|^no_repeat|^logit_bias/, "penalises tokens"],
  [/^typ(ical)?(_p)?$|^xtc|^adaptive/, "reorders tokens or drops the likeliest"],
  [/^mirostat|^dynatemp/, "changes its own settings as it writes"],
];

function checkKey(key: string): void {
  if (KEYS.includes(key)) return;
  const [, fault] = REFUSED.find(([names]) => names.test(key.toLowerCase())) ?? [];
  if (fault) throw new Error(`${quote(key)} ${fault}, so it is not supported: a sampler here only cuts the tail`);
  if (/^(temp|temperature|greedy)$/.test(key)) {
    throw new Error(`${quote(key)} is no cut; give the temperature apart, and 0 for greedy`);
  }
  const presets = Object.keys(PRESETS).join(", ");
  throw new Error(`${quote(key)} is unknown; give one of ${presets}, or values for ${KEYS.join(", ")}`);
}

/** The cuts that are on, with their order only where that is `before` and matters. */
export function reduceTruncation(truncation: Truncation): Truncation {
  const cuts = activeCuts(truncation);
  const isBefore = truncation.order === "before" && cuts.some((cut) => cut.dependsOnTemperature);
  return { ...Object.fromEntries(cuts.map(({ key, value }) => [key, value])), ...(isBefore && { order: "before" }) };
}

export function parseSampler(spec: string): Truncation {
  if (Object.hasOwn(PRESETS, spec.trim())) return PRESETS[spec.trim()];
  const settings: Record<string, string | number> = {};
  for (const part of spec.split(",")) {
    const [key, text = ""] = part.split(/=(.*)/s).map((side) => side.trim());
    if (Object.hasOwn(PRESETS, key)) throw new Error(`${quote(key)} must stand alone`);
    checkKey(key);
    if (key in settings) throw new Error(`${quote(key)} is given twice`);
    if (!text) throw new Error(`${quote(key)} needs a value after "="`);
    settings[key] = Number.isNaN(Number(text)) ? text : Number(text);
  }
  return reduceTruncation(validate(samplerSchema, { ...settings, temperature: 1 }));
}

/** Cuts that draw alike are spelt alike, and by their keys, so that a link keeps its meaning if a preset changes. */
export function printSampler(truncation: Truncation): string {
  const settings = Object.entries(reduceTruncation(truncation));
  return settings.map(([key, value]) => `${key}=${value}`).join(",") || "none";
}
