import type { IncomingMessage, ServerResponse } from "node:http";

export type Handler = (request: IncomingMessage, response: ServerResponse, next: () => void) => void;

/** Cross-origin isolation, without which wasm has one thread. */
export const ISOLATION_HEADERS = {
  "cross-origin-opener-policy": "same-origin",
  "cross-origin-embedder-policy": "require-corp",
  "cross-origin-resource-policy": "same-origin",
};

export function requestPath(request: IncomingMessage): string {
  return (request.url ?? "/").split("?")[0];
}

/** Never the app's page: transformers.js would cache that as the missing file. */
export function notFound(response: ServerResponse): void {
  response.writeHead(404, { "content-type": "text/plain" }).end("Not found\n");
}

export function refuse(response: ServerResponse): void {
  response.writeHead(403, { "content-type": "text/plain" }).end("Only this app's own page may ask for that\n");
}
