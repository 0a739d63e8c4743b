import { once } from "node:events";
import { createServer, type Server } from "node:http";
import compression from "compression";
import express, { type ErrorRequestHandler } from "express";
import { makeExcerpt } from "../site/make-excerpts.ts";
import { type SiteStudies, studyIndex } from "../site/site-studies.ts";
import { INDEX_FILE } from "../study/listing.ts";
import { EXCERPTS_FOLDER, MANIFEST_FILE, RATER_FILES, tracesFile, VOCABULARY_FILE } from "../study/manifest.ts";
import { folderStore } from "../study/stores/node/folder.ts";
import { fail, type Handler, ISOLATION_HEADERS, notFound, refuse, requestPath, sendFile } from "./http.ts";
import { serveModels } from "./models.ts";

const STUDY_FILES = [MANIFEST_FILE, VOCABULARY_FILE, ...RATER_FILES];
const SUMMARIES = /^(features|overview|names)-[\w-]+\.parquet$/;
/** Any other name is a site that has pointed its own DNS at this machine. */
const LOOPBACK_HOST = /^(localhost|127\.0\.0\.1|\[::1\])(:\d+)?$/;

const admitLoopback: Handler = (request, response, next) => {
  if (!LOOPBACK_HOST.test(request.headers.host ?? "")) return refuse(response);
  for (const [name, value] of Object.entries(ISOLATION_HEADERS)) response.setHeader(name, value);
  next();
};

/** A range counts the bytes of the file as it is. The runtime's wasm would take longer to compress than to send. */
const shouldCompress: typeof compression.filter = (request, response) =>
  !request.headers.range && !request.path.endsWith(".wasm") && compression.filter(request, response);

/** Express knows an error's handler by its four parameters. */
const answerError: ErrorRequestHandler = (error, _request, response, _next) => fail(response, error);

/** Serves the studies' own files, and nothing else that lies in their folders. */
function serveStudies(studies: SiteStudies): Handler {
  return (request, response, next) => {
    const path = requestPath(request);
    if (path === `/${INDEX_FILE}`) {
      const send = (index: string) => response.writeHead(200, { "content-type": "application/json" }).end(index);
      return void studyIndex(studies).then(send, () => notFound(response));
    }
    const [, root, name, ...rest] = path.split("/");
    if (root !== "studies") return next();
    const [folder, file] = [studies.get(name), rest.join("/")];
    if (folder && rest[0] === EXCERPTS_FOLDER) {
      const send = (bytes?: Uint8Array) => (bytes ? response.end(bytes) : notFound(response));
      return void makeExcerpt(folderStore(folder), file).then(send, () => notFound(response));
    }
    const isTraces = file === tracesFile(/[0-9a-f]{16}/.exec(file)?.[0] ?? "");
    if (!folder || (!isTraces && !SUMMARIES.test(file) && !STUDY_FILES.includes(file))) return notFound(response);
    request.url = `/${file}`;
    sendFile(folder, request, response);
  };
}

/** Serves the built app, its studies and the prepared models, to this machine alone. */
export async function startServer(appFolder: string, studies: SiteStudies, port: number): Promise<Server> {
  const app = express()
    .disable("x-powered-by")
    .use(admitLoopback)
    // The models come before compression, which would hold back their progress lines.
    .use(serveModels)
    .use(compression({ filter: shouldCompress }))
    .use(serveStudies(studies))
    .use((request, response) => sendFile(appFolder, request, response))
    .use(answerError);
  const server = createServer(app);
  await once(server.listen(port, "127.0.0.1"), "listening").catch((error: NodeJS.ErrnoException) => {
    throw error.code === "EADDRINUSE" ? new Error(`port ${port} is in use; choose another with --port`) : error;
  });
  return server;
}
