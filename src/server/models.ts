import type { IncomingMessage, ServerResponse } from "node:http";
import sirv from "sirv";
import { LIVE_MODEL, type ModelIndex, OFFERED_MODELS, type PrepareEvent } from "../models/card.ts";
import { modelsFolder, preparedModels } from "../models/node/cache.ts";
import { prepareModel } from "../models/node/prepare.ts";
import { errorMessage } from "../util/errors.ts";
import { type Handler, notFound, refuse, requestPath } from "./http.ts";

const PROGRESS_INTERVAL_MS = 100;

/** Prepares one of the offered models for a page, and gives up if the page does. Two for the same model take turns. */
async function prepare(request: IncomingMessage, response: ServerResponse): Promise<void> {
  // Browsers name the origin of every POST, so no other site can start a download.
  if (URL.parse(request.headers.origin ?? "")?.host !== request.headers.host) return refuse(response);
  const name = new URLSearchParams(request.url?.split("?")[1]).get("model") ?? LIVE_MODEL;
  if (!OFFERED_MODELS.has(name)) return notFound(response);
  response.writeHead(200, { "content-type": "application/x-ndjson", "cache-control": "no-store" });
  const send = (event: PrepareEvent) => response.write(`${JSON.stringify(event)}\n`);
  let sent = 0;
  try {
    const { card } = await prepareModel(name, "q8", (progress) => {
      if (response.destroyed && progress.stage === "download") throw new Error("cancelled");
      if (performance.now() - sent < PROGRESS_INTERVAL_MS) return;
      sent = performance.now();
      send({ progress });
    });
    send({ card });
  } catch (error) {
    send({ error: errorMessage(error) });
  }
  response.end();
}

/** Serves `/models/`: the list, the files that the cards name, and the request to prepare an offered model. */
export const serveModels: Handler = (request, response, next) => {
  const [, root, folder, ...rest] = requestPath(request).split("/");
  if (root !== "models") return next();
  if (folder === "prepare" && request.method === "POST") return void prepare(request, response);
  const cards = preparedModels();
  if (folder === "index.json") {
    const index: ModelIndex = { cards, prepares: true, hub: process.env.HF_ENDPOINT || undefined };
    return void response.writeHead(200, { "content-type": "application/json" }).end(JSON.stringify(index));
  }
  const file = rest.join("/");
  if (!cards.some((card) => card.folder === folder && Object.hasOwn(card.files, file))) return notFound(response);
  request.url = `/${folder}/${file}`;
  // The page keeps its own copy, so the browser's HTTP cache need not.
  response.setHeader("cache-control", "no-store");
  sirv(modelsFolder(), { dev: true })(request, response, () => notFound(response));
};
