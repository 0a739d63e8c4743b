// A run as a link spells it, so that someone else can repeat it.
import { readFraming } from "../../trace/framing.ts";
import { firstSampler } from "../../trace/sampler.ts";
import { errorMessage, quote } from "../../util/errors.ts";
import { count } from "../../util/format.ts";
import { printLanes } from "../lanes.ts";
import { checkLanes, MOST_LIVE_TOKENS, parseView, URL_KEYS, type View } from "../url.ts";
import { DEFAULT_LENGTH, listLanes, type Run } from "./state/run.ts";
import type { Settings } from "./state/state.ts";

export const NO_LINKED_RUN = {
  text: undefined,
  seed: undefined,
  length: undefined,
  system: undefined,
  raw: 0,
} as const;

/** A link to the run's lanes as they began. `model` is the value that chooses its model. */
export function linkRun(run: Run, model: string | undefined): View {
  const [{ provenance }] = run.traces;
  const { system_prompt, raw_prompt } = readFraming(provenance);
  return {
    ...parseView("#/live"),
    model,
    device: URL_KEYS.device.read(provenance.device ?? "") ?? "auto",
    lanes: printLanes(listLanes(run).map(firstSampler)),
    text: run.prompt.text,
    seed: provenance.seed,
    length: provenance.max_new_tokens,
    system: system_prompt,
    raw: raw_prompt ? 1 : 0,
  };
}

/** What a link sets. One that has a prompt stands for a whole run, so whatever it leaves out goes back to its default. */
export function readLinkedSettings({ text, seed, length, system, raw }: View): Partial<Settings> {
  const framing = readFraming({ system_prompt: system, raw_prompt: raw === 1 });
  if (text !== undefined) return { draft: text, scoring: false, seed, maxNewTokens: length ?? DEFAULT_LENGTH, framing };
  return {
    ...(seed !== undefined && { seed }),
    ...(length !== undefined && { maxNewTokens: length }),
    ...((system || raw === 1) && { framing }),
  };
}

const RULES = {
  seed: "it must be a whole number from 0 up",
  length: `it must be a whole number from 1 to ${count(MOST_LIVE_TOKENS)}`,
  raw: "it must be 1 or 0",
  device: "it must be auto, webgpu or wasm",
};

/** A sentence for each part of a link that Live cannot follow. */
export function listLinkFaults(hash: string): string[] {
  const params = new URLSearchParams(hash.split(/\?(.*)/s)[1]);
  const faults: string[] = [];
  const refuse = (name: string, reason: string) =>
    faults.push(`The link’s ${quote(`${name}=${params.get(name)}`)} was not used: ${reason}.`);
  for (const name of Object.keys(RULES) as (keyof typeof RULES)[]) {
    const text = params.get(name);
    if (text !== null && URL_KEYS[name].read(text) === undefined) refuse(name, RULES[name]);
  }
  try {
    checkLanes(params.get("lanes") ?? URL_KEYS.lanes.fallback);
  } catch (error) {
    refuse("lanes", errorMessage(error));
  }
  if (params.get("system") && params.get("raw") === "1")
    refuse("system", "a raw prompt has no chat template to hold it");
  return faults;
}
