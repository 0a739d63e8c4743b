// The service worker. It asks the network first, so a visitor who is online always gets the newest release. It stores
// nothing itself: the copy that it falls back on is one whole release, made by `src/app/offline/copy.ts`.

/** A venue's network may swallow requests without failing them. */
const PATIENCE_MS = 3000;

interface FetchEvent extends Event {
  request: Request;
  respondWith(response: Promise<Response>): void;
}

const worker = self as unknown as EventTarget & {
  skipWaiting(): void;
  clients: { claim(): void };
  registration: { scope: string };
};
const { scope } = worker.registration;

async function stored(url: URL): Promise<Response | undefined> {
  const prefix = `thermoscope-offline ${new URL(scope).pathname} `;
  const path = url.href.startsWith(`${scope}index.html`) ? scope : url;
  for (const cacheName of (await caches.keys()).filter((name) => name.startsWith(prefix))) {
    const response = await caches.match(path, { cacheName, ignoreSearch: url.search !== "" && !isHashed(url) });
    if (response) return response;
  }
}

/** Whether the URL names its contents, so that a stored answer is as good as a new one. */
const isHashed = (url: URL) => url.href.startsWith(`${scope}assets/`) || /^\?[0-9a-f]{16}$/.test(url.search);

async function answer(request: Request): Promise<Response> {
  const url = new URL(request.url);
  const copy = await stored(url);
  if (!copy) return fetch(request);
  if (isHashed(url)) return copy;
  const late = new Promise<undefined>((resolve) => setTimeout(() => resolve(undefined), PATIENCE_MS));
  const fresh = await Promise.race([fetch(request).catch(() => undefined), late]);
  return fresh && fresh.status < 500 ? fresh : copy;
}

worker.addEventListener("install", () => worker.skipWaiting());
worker.addEventListener("activate", () => worker.clients.claim());
worker.addEventListener("fetch", (event) => {
  const { request } = event as FetchEvent;
  const isModelFile = request.url.startsWith(`${scope}models/`) && !request.url.endsWith("/models/index.json");
  // A hard reload of the page never comes here, so `reload` on anything else is the page making a new copy.
  const wantsFresh = request.cache === "reload" && request.mode !== "navigate";
  if (request.method === "GET" && request.url.startsWith(scope) && !isModelFile && !wantsFresh) {
    (event as FetchEvent).respondWith(answer(request));
  }
});
