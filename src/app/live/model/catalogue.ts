import {
  EXPORT_DTYPES,
  HUB_ID,
  type HubExport,
  LIVE_MODEL,
  type ModelCard,
  type ModelIndex,
  type ModelSource,
  type PrepareEvent,
} from "../../../models/card.ts";
import { readChunks, readLines } from "../../../util/lines.ts";
import type { ByteProgress } from "../../../util/progress.ts";
import { Explained, type Way } from "./faults.ts";

export const MODELS_URL = new URL("models/", document.baseURI);
const HUB = "https://huggingface.co";

const fault = (title: string, detail: string, ...ways: Way[]) => new Explained({ title, detail, ways });
const unreachable = () => fault("The app’s server could not be reached.", "Start it again, then retry.", "retry");

/** The models that this site has. A host that knows nothing of models has none. */
export async function fetchModelIndex(signal?: AbortSignal): Promise<ModelIndex> {
  const response = await fetch(new URL("index.json", MODELS_URL), { signal, cache: "no-store" }).catch(() => undefined);
  if (!response || response.status >= 500) throw unreachable();
  return readModelIndex(response);
}

export async function readModelIndex(response: Response | undefined): Promise<ModelIndex> {
  const isIndex = response?.ok && response.headers.get("content-type")?.includes("json");
  return isIndex ? response?.json() : { cards: [], prepares: false };
}

/** The value of the URL's `model` for a published export. A prepared model goes by its folder, an offered one by its id. */
export const exportChoice = ({ repo, dtype }: HubExport) => `hub:${repo}:${dtype}`;

export function parseExport(choice: string | undefined): HubExport | undefined {
  const [scheme, repo, wanted = EXPORT_DTYPES[0]] = choice?.split(":") ?? [];
  const dtype = EXPORT_DTYPES.find((name) => name === wanted);
  return scheme === "hub" && HUB_ID.test(repo) && dtype ? { repo, dtype } : undefined;
}

export const hubUrl = (index: ModelIndex) => `${(index.hub ?? HUB).replace(/\/$/, "")}/`;

/** What the URLs of a model's files start with. */
export const filesPrefix = (source: ModelSource) =>
  "card" in source ? `${MODELS_URL}${source.card.folder}/` : `${source.hub}${source.published.repo}/`;

/** The prepared model that a choice stands for. On a static site the default is whichever model it was built with. */
export function findCard(choice: string | undefined, { cards, prepares }: ModelIndex): ModelCard | undefined {
  const named = cards.find(
    ({ folder, model, dtype }) => folder === choice || (model === (choice ?? LIVE_MODEL) && dtype === "q8"),
  );
  return named ?? (choice === undefined && !prepares ? cards[0] : undefined);
}

/** Undefined where the server knows no such model. */
async function prepare(model: string, signal: AbortSignal, report: (progress: ByteProgress) => void) {
  const url = new URL(`prepare?${new URLSearchParams({ model })}`, MODELS_URL);
  const response = await fetch(url, { method: "POST", signal }).catch(() => undefined);
  if (response?.status === 404) return undefined;
  if (!response?.ok || !response.body) throw unreachable();
  try {
    for await (const { text } of readLines(readChunks(response.body))) {
      const event: PrepareEvent = JSON.parse(text);
      if ("card" in event) return event.card;
      if ("error" in event) throw fault("The model could not be prepared.", `${event.error}.`, "retry", "models");
      report(event.progress);
    }
  } catch (error) {
    if (error instanceof Explained) throw error;
  }
  throw fault("The server stopped while it was preparing the model.", "Start it again, then retry.", "retry");
}

/** Where the chosen model is. The server prepares it now, if it has not before or has found it damaged. */
export async function findModel(
  choice: string | undefined,
  signal: AbortSignal,
  report: (progress: ByteProgress) => void,
): Promise<ModelSource> {
  const index = await fetchModelIndex(signal);
  const published = parseExport(choice);
  if (published) return { published, hub: hubUrl(index) };
  const name = choice ?? LIVE_MODEL;
  const card = findCard(choice, index) ?? (index.prepares && (await prepare(name, signal, report)));
  if (card) return { card, path: MODELS_URL.pathname };
  throw fault(
    choice ? `This site has no model ${choice}.` : "This site serves no model.",
    "Choose another, or one from the Hub. Recordings play without any.",
    "models",
  );
}
