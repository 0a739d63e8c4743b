// What the model menu lists: each model with its size, whether this device can hold it, and what the browser keeps of it.
import { sum } from "d3";
import {
  type HubExport,
  LIVE_MODEL,
  MODEL_CACHE,
  MOST_EXPANDED_PARAMETERS,
  type ModelCard,
  type ModelIndex,
  OFFERED_MODELS,
  weightBytes,
} from "../../../models/card.ts";
import type { Provenance } from "../../../trace/trace.ts";
import { noteCacheChange } from "./cache-changes.ts";
import { cardFor, exportChoice, hubUrl, MODELS_URL, parseExport } from "./catalogue.ts";
import type { LiveDevice } from "./model-worker.ts";

const LISTED_EXPORT: HubExport = { repo: "onnx-community/Llama-3.2-1B-Instruct-ONNX", dtype: "q4" };
/** As others report the repository's files. They could not be fetched where this was written. */
const LISTED_EXPORT_BYTES = 1.7e9;
/** Eight bits, and a scale for each block. */
const BYTES_A_PARAMETER = 1.08;
const WASM_BYTES = 2 ** 32;
/** The runtime, the cache of a few lanes, and the page. */
const OVERHEAD_BYTES = 0.5e9;

export interface MenuEntry extends Pick<Provenance, "model" | "dtype"> {
  /** Undefined for the default. */
  choice?: string;
  kind: "prepared" | "unprepared" | "published";
  bytes?: number;
  parameters?: number;
  /** What its files' URLs start with. */
  prefix?: string;
}

export function listMenuEntries(index: ModelIndex, chosen: string | undefined): MenuEntry[] {
  const prepared = (card: ModelCard, choice: string | undefined): MenuEntry => {
    const { model, dtype, parameters, folder } = card;
    return {
      choice,
      kind: "prepared",
      model,
      dtype,
      parameters,
      bytes: weightBytes(card),
      prefix: `${MODELS_URL}${folder}/`,
    };
  };
  const offered = [...OFFERED_MODELS].flatMap(([model, parameters]): MenuEntry[] => {
    const choice = model === LIVE_MODEL ? undefined : model;
    const card = cardFor(choice, index);
    if (card) return [prepared(card, chosen === card.folder ? chosen : choice)];
    const bytes = parameters * BYTES_A_PARAMETER;
    return index.prepares ? [{ choice, kind: "unprepared", model, dtype: "q8", parameters, bytes }] : [];
  });
  const exports = [LISTED_EXPORT, parseExport(chosen) ?? LISTED_EXPORT].map((published): MenuEntry => {
    const { repo, dtype } = published;
    const bytes = exportChoice(published) === exportChoice(LISTED_EXPORT) ? LISTED_EXPORT_BYTES : undefined;
    return {
      choice: exportChoice(published),
      kind: "published",
      model: repo,
      dtype,
      bytes,
      prefix: `${hubUrl(index)}${repo}/`,
    };
  });
  const all = [...offered, ...index.cards.map((card) => prepared(card, card.folder)), ...exports];
  const same = (a: MenuEntry, b: MenuEntry) => a.prefix === b.prefix && a.model === b.model && a.dtype === b.dtype;
  return all.filter((entry, i) => all.findIndex((other) => same(entry, other)) === i);
}

/** An estimate. Browsers tell little of their memory, and nothing of the GPU's. */
export function estimateFit({ bytes, parameters = Number.POSITIVE_INFINITY }: MenuEntry, device: LiveDevice) {
  if (!bytes) return { fits: undefined, text: "size unknown" };
  const working = device === "wasm" && parameters <= MOST_EXPANDED_PARAMETERS ? 4 * parameters : bytes;
  if (device === "wasm" && working + OVERHEAD_BYTES > WASM_BYTES)
    return { fits: false, text: "too large for wasm’s 4 GB" };
  // While it loads, the files are held beside the runtime's copy.
  const needed = (bytes + working + OVERHEAD_BYTES) / 1e9;
  const { deviceMemory } = navigator as { deviceMemory?: number };
  const isSlow = device === "wasm" && parameters > MOST_EXPANDED_PARAMETERS;
  const need = `${isSlow ? "is very slow without a GPU, and " : ""}needs about ${needed.toPrecision(2)} GB`;
  if (!deviceMemory) return { fits: undefined, text: `${need} of memory` };
  return needed < 0.75 * deviceMemory
    ? { fits: true, text: `fits${isSlow ? ", but" : ":"} ${need}` }
    : { fits: false, text: `may not fit: ${need} of this device’s ${deviceMemory}` };
}

async function keptFiles(prefix: string) {
  const cache = await globalThis.caches?.open(MODEL_CACHE).catch(() => undefined);
  return { cache, requests: ((await cache?.keys()) ?? []).filter(({ url }) => url.startsWith(prefix)) };
}

/** The models of this site or the Hub that the browser keeps files of, though the menu does not offer them. */
export async function findUnlisted(menu: MenuEntry[]): Promise<{ prefix: string; name: string }[]> {
  const { requests } = await keptFiles("");
  const prefixes = requests.map(({ url }) =>
    url.startsWith(MODELS_URL.href)
      ? url.slice(0, url.indexOf("/", MODELS_URL.href.length) + 1)
      : /^(.*\/)resolve\//.exec(url)?.[1],
  );
  return [...new Set(prefixes)].flatMap((prefix) =>
    prefix && !menu.some((entry) => entry.prefix === prefix) ? [{ prefix, name: prefix.split("/").at(-2) ?? "" }] : [],
  );
}

export async function keptBytes(prefix: string): Promise<number> {
  const { cache, requests } = await keptFiles(prefix);
  const responses = await Promise.all(requests.map((request) => cache?.match(request)));
  return sum(responses, (response) => Number(response?.headers.get("content-length")));
}

/** Whether the browser has all that it needs to run this model. */
export async function isModelStored({ kind, prefix, bytes = 0 }: MenuEntry): Promise<boolean> {
  const kept = prefix ? await keptBytes(prefix) : 0;
  return kept > 0 && (kind === "published" || kept >= bytes);
}

export async function clearKept(prefix: string): Promise<void> {
  const { cache, requests } = await keptFiles(prefix);
  await Promise.all(requests.map((request) => cache?.delete(request)));
  noteCacheChange();
}
