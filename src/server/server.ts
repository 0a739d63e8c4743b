import { once } from "node:events";
import { createServer, type Server } from "node:http";
import compression from "compression";
import sirv from "sirv";
import { MANIFEST_FILE, RANKINGS_FILE, tracesFile, VOCABULARY_FILE } from "../study/manifest.ts";
import { type Handler, ISOLATION_HEADERS, notFound, pathOf, refuse } from "./http.ts";
import { serveModels } from "./models.ts";

const STUDY_PATH = "/studies/main/";
const STUDY_FILES = [MANIFEST_FILE, VOCABULARY_FILE, RANKINGS_FILE];
const SUMMARIES = /^(features|overview)-[\w-]+\.parquet$/;
/** Any other name is a site that has pointed its own DNS at this machine. */
const LOOPBACK_HOST = /^(localhost|127\.0\.0\.1|\[::1\])(:\d+)?$/;

/** Serves the study's own files, and nothing else that lies in its folder. */
function serveStudy(folder: string): Handler {
  const files = sirv(folder, { dev: true, etag: true });
  return (request, response, next) => {
    const path = pathOf(request);
    if (!path.startsWith(STUDY_PATH)) return next();
    const file = path.slice(STUDY_PATH.length);
    const isTraces = file === tracesFile(/[0-9a-f]{16}/.exec(file)?.[0] ?? "");
    if (!isTraces && !SUMMARIES.test(file) && !STUDY_FILES.includes(file)) return notFound(response);
    request.url = `/${file}`;
    files(request, response, () => notFound(response));
  };
}

/** Serves the built app, one study and the prepared models, to this machine alone. */
export async function startServer(appFolder: string, studyFolder: string, port: number): Promise<Server> {
  // The models come before compression, which would hold back their progress lines.
  const handlers = [
    serveModels,
    compression() as Handler,
    serveStudy(studyFolder),
    sirv(appFolder, { dev: true, etag: true }),
  ];
  const server = createServer((request, response) => {
    if (!LOOPBACK_HOST.test(request.headers.host ?? "")) return refuse(response);
    for (const [name, value] of Object.entries(ISOLATION_HEADERS)) response.setHeader(name, value);
    const tryFrom = (i: number): void =>
      i < handlers.length ? handlers[i](request, response, () => tryFrom(i + 1)) : notFound(response);
    tryFrom(0);
  });
  await once(server.listen(port, "127.0.0.1"), "listening").catch((error: NodeJS.ErrnoException) => {
    throw error.code === "EADDRINUSE" ? new Error(`port ${port} is in use; choose another with --port`) : error;
  });
  return server;
}
