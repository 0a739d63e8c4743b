import type { IncomingMessage, ServerResponse } from "node:http";
import sirv from "sirv";
import { messageOf } from "../core/errors.ts";
import { LIVE_MODEL, type PrepareEvent } from "../core/model-card.ts";
import { modelsFolder, preparedModels } from "../model/cache.ts";
import { prepareModel } from "../model/prepare.ts";
import { type Handler, notFound, pathOf, refuse } from "./http.ts";

const PROGRESS_INTERVAL_MS = 100;

/** Pages that wait for the model. One preparation serves them all, and goes on if they leave. */
const listeners = new Set<ServerResponse>();
let preparing = false;

async function prepare(request: IncomingMessage, response: ServerResponse): Promise<void> {
  // Browsers name the origin of every POST, so no other site can start a download.
  if (URL.parse(request.headers.origin ?? "")?.host !== request.headers.host) return refuse(response);
  response.writeHead(200, { "content-type": "application/x-ndjson", "cache-control": "no-store" });
  listeners.add(response);
  if (preparing) return;
  preparing = true;

  const send = (event: PrepareEvent) => {
    for (const listener of listeners) listener.write(`${JSON.stringify(event)}\n`);
  };
  let sent = 0;
  try {
    const { card } = await prepareModel(LIVE_MODEL, "q8", (progress) => {
      if (performance.now() - sent < PROGRESS_INTERVAL_MS) return;
      sent = performance.now();
      send({ progress });
    });
    send({ card });
  } catch (error) {
    send({ error: messageOf(error) });
  }
  for (const listener of listeners) listener.end();
  listeners.clear();
  preparing = false;
}

/** Serves `/models/`: the list, the files that the cards name, and the request to prepare the default model. */
export const serveModels: Handler = (request, response, next) => {
  const [, root, folder, ...rest] = pathOf(request).split("/");
  if (root !== "models") return next();
  if (folder === "prepare" && request.method === "POST") return void prepare(request, response);
  const cards = preparedModels();
  if (folder === "index.json") {
    return void response.writeHead(200, { "content-type": "application/json" }).end(JSON.stringify(cards));
  }
  const file = rest.join("/");
  if (!cards.some((card) => card.folder === folder && Object.hasOwn(card.files, file))) return notFound(response);
  request.url = `/${folder}/${file}`;
  // transformers.js keeps its own copy, so the browser's cache need not.
  response.setHeader("cache-control", "no-store");
  sirv(modelsFolder(), { dev: true })(request, response, () => notFound(response));
};
