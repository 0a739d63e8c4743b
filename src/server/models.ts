import { rm } from "node:fs/promises";
import type { IncomingMessage, ServerResponse } from "node:http";
import { basename, join } from "node:path";
import {
  DAMAGED_STATUS,
  LIVE_MODEL,
  type ModelCard,
  type ModelIndex,
  OFFERED_MODELS,
  type PrepareEvent,
} from "../models/card.ts";
import { listModelFolders, modelsFolder, preparedModels } from "../models/node/cache.ts";
import { prepareModel } from "../models/node/prepare.ts";
import { isIntact, readSource } from "../models/node/prepared-folder.ts";
import { errorMessage } from "../util/errors.ts";
import { type ByteProgress, thinReports } from "../util/progress.ts";
import { fail, type Handler, notFound, refuse, requestPath, sendFile } from "./http.ts";

/** What a page may have prepared: an offered model, or again one that the cache holds, by the name of its folder. */
function findSource(choice: string) {
  if (OFFERED_MODELS.has(choice)) return { name: choice, dtype: "q8" as const };
  const path = listModelFolders().find((folder) => basename(folder) === choice);
  return path ? readSource(path) : undefined;
}

/** Prepares a model for a page, and stops its download if the page gives up. Two for the same model take turns. */
async function prepare(request: IncomingMessage, response: ServerResponse): Promise<void> {
  // Browsers name the origin of every POST, so no other site can start a download.
  if (URL.parse(request.headers.origin ?? "")?.host !== request.headers.host) return refuse(response);
  const source = findSource(new URLSearchParams(request.url?.split("?")[1]).get("model") ?? LIVE_MODEL);
  if (!source) return notFound(response);
  response.writeHead(200, { "content-type": "application/x-ndjson", "cache-control": "no-store" });
  const send = (event: PrepareEvent) => response.write(`${JSON.stringify(event)}\n`);
  const cancel = new AbortController();
  response.on("close", () => cancel.abort());
  const report = thinReports((progress: ByteProgress) => send({ progress }));
  try {
    const { card } = await prepareModel(source.name, source.dtype, report, cancel.signal);
    send({ card });
  } catch (error) {
    send({ error: errorMessage(error) });
  }
  response.end();
}

/** Deleting a damaged file takes its model off the list, so the page's next try has it prepared again. */
async function removeIfDamaged(card: ModelCard, file: string): Promise<boolean> {
  const folder = join(modelsFolder(), card.folder);
  if (await isIntact(folder, card, file)) return false;
  await rm(join(folder, file), { force: true });
  return true;
}

/** Serves `/models/`: the list, the files that the cards name, and the request to prepare a model. */
export const serveModels: Handler = (request, response, next) => {
  const [, root, folder, ...rest] = requestPath(request).split("/");
  if (root !== "models") return next();
  if (folder === "prepare" && request.method === "POST") {
    return void prepare(request, response).catch((error) => fail(response, error));
  }
  const cards = preparedModels();
  if (folder === "index.json") {
    const index: ModelIndex = { cards, prepares: true, hub: process.env.HF_ENDPOINT || undefined };
    return void response.writeHead(200, { "content-type": "application/json" }).end(JSON.stringify(index));
  }
  const file = rest.join("/");
  const card = cards.find((card) => card.folder === folder);
  if (!card || !Object.hasOwn(card.files, file)) return notFound(response);
  request.url = `/${file}`;
  // The page keeps its own copy, so the browser's HTTP cache need not.
  response.setHeader("cache-control", "no-store");
  removeIfDamaged(card, file)
    .then((removed) =>
      removed ? response.writeHead(DAMAGED_STATUS).end() : sendFile(join(modelsFolder(), folder), request, response),
    )
    .catch((error) => fail(response, error));
};
