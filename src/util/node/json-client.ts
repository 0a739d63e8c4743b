// The requests of a long job, which outlast faults and rate limits. Capture and the judge share them.
import pRetry from "p-retry";
import { HttpError, requestJson } from "./json-request.ts";
import { duration, printOverBar } from "./progress-bar.ts";
import { type OnWait, RateLimit } from "./rate-limit.ts";

export interface Endpoint {
  /** What each request's path is added to. */
  url: string;
  key?: string;
  headers?: Record<string, string>;
  /** For each request after a fault, and for the whole job at a rate limit that lets nothing through. */
  retries: number;
}

/** Posts `body`, or without one, gets. */
export type SendRequest = (path: string, body?: object) => Promise<unknown>;

const BACKOFF = { minTimeout: 500, factor: 2, maxTimeout: 30_000 };
/** A job at its limit pauses every few seconds. Waits under this length are told of once a minute. */
const LONG_WAIT_MS = 5000;
const QUIET_MS = 60_000;

const isTransient = (error: Error) =>
  !(error instanceof HttpError) || error.status >= 500 || [408, 409].includes(error.status);

/** Says why a job waits and for how long, but not once for each of the requests that wait together. */
function announceWaits(): OnWait {
  let [toldUntil, quietUntil] = [0, 0];
  return (cause, ms) => {
    const now = Date.now();
    if (now < quietUntil && now + ms < Math.max(now, toldUntil) + LONG_WAIT_MS) return;
    [toldUntil, quietUntil] = [now + ms, now + ms + QUIET_MS];
    printOverBar(`Waiting ${duration(Math.ceil(ms / 1000))} to try again: ${cause.message}`);
  };
}

export function jsonClient({ url, key, headers: own, retries }: Endpoint): SendRequest {
  if (!/^https?:\/\/./i.test(url)) throw new Error("give the server's address in full, such as http://localhost:8000");
  const headers = { ...own, "content-type": "application/json", ...(key && { authorization: `Bearer ${key}` }) };
  const announce = announceWaits();
  const limit = new RateLimit(retries, announce);
  return (path, body) => {
    const init = { headers, ...(body && { method: "POST", body: JSON.stringify(body) }) };
    return pRetry(() => limit.run(() => requestJson(url.replace(/\/+$/, "") + path, init, key)), {
      ...BACKOFF,
      retries,
      shouldRetry({ error, retriesConsumed }) {
        if (!isTransient(error)) return false;
        announce(error, Math.min(BACKOFF.minTimeout * BACKOFF.factor ** retriesConsumed, BACKOFF.maxTimeout));
        return true;
      },
    });
  };
}
