// What the model menu lists: each model with its size, and whether this device can hold it.
import {
  type HubExport,
  LIVE_MODEL,
  type ModelCard,
  type ModelIndex,
  OFFERED_MODELS,
  weightBytes,
} from "../../../models/card.ts";
import type { LiveDevice } from "../../../models/runtime/live-session.ts";
import type { Provenance } from "../../../trace/provenance.ts";
import { megabytes } from "../../../util/format.ts";
import { exportChoice, filesPrefix, findCard, hubUrl, MODELS_URL, parseExport } from "./catalogue.ts";

const LISTED_EXPORT: HubExport = { repo: "onnx-community/Llama-3.2-1B-Instruct-ONNX", dtype: "q4" };
/** As others report the repository's files, which could not be fetched here. Its largest tensor is its float embedding. */
const LISTED_EXPORT_SIZES = { bytes: 1.7e9, tensorBytes: 128_256 * 2048 * 4 };
/** Eight bits, and a scale for each row. */
const BYTES_A_PARAMETER = 1.01;
/** Past this, wasm writes only about ten tokens a second on two cores. */
const SLOW_ON_WASM_BYTES = 1e9;
const WASM_BYTES = 2 ** 32;
/** The runtime, the cache of a few lanes, and the page. */
const OVERHEAD_BYTES = 0.25e9;

export interface MenuEntry extends Pick<Provenance, "model" | "dtype"> {
  /** Undefined for the default. */
  choice?: string;
  kind: "prepared" | "unprepared" | "published";
  bytes?: number;
  /** No tensor is larger. */
  tensorBytes?: number;
  /** What the server must download to prepare it. */
  downloadBytes?: number;
  /** Whether it has no chat template, and so continues a prompt. */
  isBase?: boolean;
  /** Whether it lacks known answers to be checked against. */
  unverified?: boolean;
  /** What its files' URLs start with. */
  prefix?: string;
}

export function listMenuEntries(index: ModelIndex, chosen: string | undefined): MenuEntry[] {
  const prepared = (card: ModelCard, choice: string | undefined): MenuEntry => {
    const { model, dtype, files, known_answers } = card;
    return {
      choice,
      kind: "prepared",
      model,
      dtype,
      bytes: weightBytes(card),
      tensorBytes: Math.max(...Object.values(files)),
      isBase: card.base_model,
      unverified: !known_answers,
      prefix: filesPrefix({ card, path: MODELS_URL.pathname }),
    };
  };
  const offered = [...OFFERED_MODELS].flatMap(([model, { parameters, downloadBytes, isBase }]): MenuEntry[] => {
    const choice = model === LIVE_MODEL && chosen !== model ? undefined : model;
    const card = findCard(choice, index);
    if (card) return [prepared(card, chosen === card.folder ? chosen : choice)];
    const bytes = parameters * BYTES_A_PARAMETER;
    return index.prepares ? [{ choice, kind: "unprepared", model, dtype: "q8", downloadBytes, bytes, isBase }] : [];
  });
  const exports = [LISTED_EXPORT, parseExport(chosen) ?? LISTED_EXPORT].map((published): MenuEntry => {
    const { repo, dtype } = published;
    return {
      choice: exportChoice(published),
      kind: "published",
      model: repo,
      dtype,
      ...(exportChoice(published) === exportChoice(LISTED_EXPORT) && LISTED_EXPORT_SIZES),
      unverified: true,
      prefix: filesPrefix({ published, hub: hubUrl(index) }),
    };
  });
  const all = [...offered, ...index.cards.map((card) => prepared(card, card.folder)), ...exports];
  const same = (a: MenuEntry, b: MenuEntry) => a.prefix === b.prefix && a.model === b.model && a.dtype === b.dtype;
  return all.filter((entry, i) => all.findIndex((other) => same(entry, other)) === i);
}

/** An estimate. Browsers tell little of their memory, and of the GPU's only the size of its largest buffer. */
export function estimateFit({ bytes, tensorBytes = 0 }: MenuEntry, device: LiveDevice, maxBufferSize = Infinity) {
  if (!bytes) return { fits: undefined, text: "size unknown" };
  if (device === "wasm" && bytes + OVERHEAD_BYTES > WASM_BYTES)
    return { fits: false, text: "too large for wasm’s 4 GB" };
  if (device === "webgpu" && tensorBytes > maxBufferSize) {
    return { fits: false, text: `too large for this GPU, whose buffers hold ${megabytes(maxBufferSize)}` };
  }
  // While it loads, the files are held beside the runtime's copy.
  const needed = (2 * bytes + OVERHEAD_BYTES) / 1e9;
  const { deviceMemory } = navigator as { deviceMemory?: number };
  const isSlow = device === "wasm" && bytes > SLOW_ON_WASM_BYTES;
  const need = `${isSlow ? "is slow without a GPU, and " : ""}needs about ${needed.toPrecision(2)} GB of memory`;
  if (!deviceMemory) return { fits: undefined, text: need };
  return needed < 0.75 * deviceMemory
    ? { fits: true, text: `fits${isSlow ? ", but" : ":"} ${need}` }
    : { fits: false, text: `may not fit: ${need}, and this device has ${deviceMemory} GB` };
}
