import { type ByteProgress, LIVE_MODEL, type ModelCard, type PrepareEvent } from "../core/model-card.ts";
import { linesOf } from "../study/lines.ts";

export const MODELS_PATH = new URL("models/", document.baseURI).pathname;

const NO_SERVER =
  "This site serves no model. Live needs the app's own server: run `npm start` in a clone of Thermoscope.";

async function request(path: string, init: RequestInit): Promise<Response> {
  const response = await fetch(MODELS_PATH + path, init).catch((error) => {
    throw init.signal?.aborted
      ? error
      : new Error("The app's server could not be reached. Start it again, then retry.");
  });
  if (!response.ok || !response.headers.get("content-type")?.includes("json")) throw new Error(NO_SERVER);
  return response;
}

/** The models that `thermoscope model` has prepared on the server's machine. */
export async function listModels(signal?: AbortSignal): Promise<ModelCard[]> {
  return (await request("index.json", { signal, cache: "no-store" })).json();
}

export const isLiveModel = (card: ModelCard) => card.model === LIVE_MODEL && card.dtype === "q8";

/** Safari cannot iterate over a stream. */
async function* chunksOf(body: ReadableStream<Uint8Array>) {
  const reader = body.getReader();
  for (let read = await reader.read(); !read.done; read = await reader.read()) yield read.value;
}

/** The model in `folder` or, without one, the default, which the server makes now if it has not before. */
export async function findModel(
  folder: string | undefined,
  signal: AbortSignal,
  report: (progress: ByteProgress) => void,
) {
  if (folder) {
    const card = (await listModels(signal)).find((model) => model.folder === folder);
    if (!card) throw new Error(`The server has no model ${folder}. Choose another under Settings.`);
    return card;
  }
  const { body } = await request("prepare", { method: "POST", signal });
  for await (const { text } of linesOf(body ? chunksOf(body) : [])) {
    const event: PrepareEvent = JSON.parse(text);
    if ("card" in event) return event.card;
    if ("error" in event) throw new Error(`The model could not be prepared. ${event.error}`);
    report(event.progress);
  }
  throw new Error("The server stopped while it was preparing the model.");
}
