import { once } from "node:events";
import { createServer, type Server } from "node:http";
import compression from "compression";
import sirv from "sirv";
import { type SiteStudies, studyIndex } from "../site/site-studies.ts";
import { INDEX_FILE } from "../study/listing.ts";
import { MANIFEST_FILE, RATER_FILES, tracesFile, VOCABULARY_FILE } from "../study/manifest.ts";
import { type Handler, ISOLATION_HEADERS, notFound, refuse, requestPath } from "./http.ts";
import { serveModels } from "./models.ts";

const STUDY_FILES = [MANIFEST_FILE, VOCABULARY_FILE, ...RATER_FILES];
const SUMMARIES = /^(features|overview|names)-[\w-]+\.parquet$/;
/** Any other name is a site that has pointed its own DNS at this machine. */
const LOOPBACK_HOST = /^(localhost|127\.0\.0\.1|\[::1\])(:\d+)?$/;

/** Serves the studies' own files, and nothing else that lies in their folders. */
function serveStudies(studies: SiteStudies): Handler {
  const servers = new Map([...studies].map(([name, folder]) => [name, sirv(folder, { dev: true, etag: true })]));
  return (request, response, next) => {
    const path = requestPath(request);
    if (path === `/${INDEX_FILE}`) {
      const send = (index: string) => response.writeHead(200, { "content-type": "application/json" }).end(index);
      return void studyIndex(studies).then(send, () => notFound(response));
    }
    const [, root, name, ...rest] = path.split("/");
    if (root !== "studies") return next();
    const [files, file] = [servers.get(name), rest.join("/")];
    const isTraces = file === tracesFile(/[0-9a-f]{16}/.exec(file)?.[0] ?? "");
    if (!files || (!isTraces && !SUMMARIES.test(file) && !STUDY_FILES.includes(file))) return notFound(response);
    request.url = `/${file}`;
    files(request, response, () => notFound(response));
  };
}

/** Serves the built app, its studies and the prepared models, to this machine alone. */
export async function startServer(appFolder: string, studies: SiteStudies, port: number): Promise<Server> {
  // The models come before compression, which would hold back their progress lines.
  const handlers = [
    serveModels,
    compression() as Handler,
    serveStudies(studies),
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
