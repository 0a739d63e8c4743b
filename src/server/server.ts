import { once } from "node:events";
import { createServer, type Server } from "node:http";
import sirv from "sirv";
import { featuresFile, MANIFEST_FILE, RANKINGS_FILE, tracesFile, VOCABULARY_FILE } from "../study/manifest.ts";
import { type Handler, ISOLATION_HEADERS, notFound, pathOf, refuse } from "./http.ts";
import { serveModels } from "./models.ts";

const STUDY_PATH = "/studies/main/";
const STUDY_FILES = [MANIFEST_FILE, VOCABULARY_FILE, RANKINGS_FILE, featuresFile("head"), featuresFile("full")];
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
    if (!isTraces && !STUDY_FILES.includes(file)) return notFound(response);
    request.url = `/${file}`;
    files(request, response, () => notFound(response));
  };
}

/** Serves the built app, one study and the prepared models, to this machine alone. */
export async function startServer(appFolder: string, studyFolder: string, port: number): Promise<Server> {
  const study = serveStudy(studyFolder);
  const app = sirv(appFolder, { dev: true, etag: true });
  const server = createServer((request, response) => {
    if (!LOOPBACK_HOST.test(request.headers.host ?? "")) return refuse(response);
    for (const [name, value] of Object.entries(ISOLATION_HEADERS)) response.setHeader(name, value);
    serveModels(request, response, () =>
      study(request, response, () => app(request, response, () => notFound(response))),
    );
  });
  await once(server.listen(port, "127.0.0.1"), "listening").catch((error: NodeJS.ErrnoException) => {
    throw error.code === "EADDRINUSE" ? new Error(`port ${port} is in use; choose another with --port`) : error;
  });
  return server;
}
