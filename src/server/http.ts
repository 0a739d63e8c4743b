import type { IncomingMessage, ServerResponse } from "node:http";
import express from "express";
import { errorMessage } from "../util/errors.ts";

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

/** Answers with the error's own status, such as 416 for a range that the file lacks, or else with 500. */
export function fail(response: ServerResponse, error: unknown): void {
  if (response.headersSent) return void response.destroy();
  response.writeHead(Object(error).status ?? 500, { "content-type": "text/plain" }).end(`${errorMessage(error)}\n`);
}

/** Sends the file that the request's path names, or the range of it that is asked for. */
export function sendFile(folder: string, request: IncomingMessage, response: ServerResponse): void {
  const otherwise = (error?: unknown) => (error ? fail(response, error) : notFound(response));
  (express.static(folder, { redirect: false }) as Handler)(request, response, otherwise);
}
