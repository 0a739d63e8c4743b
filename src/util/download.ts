// Downloads that give up on silence, retry, and go on where they were cut. Node and the page share them.
import pRetry from "p-retry";
import { errorMessage } from "./errors.ts";

const TIMEOUT_MS = 15_000;
const RETRIES = 4;

/** A fault of the network or the host, with the host's status if it gave one. */
export class DownloadError extends Error {
  override readonly name = "DownloadError";

  constructor(
    message: string,
    readonly status?: number,
  ) {
    super(message);
  }
}

/** Whether asking again might help. */
export function isTransient(error: unknown): boolean {
  if (!(error instanceof DownloadError)) return false;
  return error.status === undefined || error.status >= 500 || [408, 416, 429].includes(error.status);
}

export interface DownloadOptions {
  headers?: Record<string, string>;
  signal?: AbortSignal;
  /** How long the host may be silent. The first wait before a retry is a thirtieth of it, and each later one doubles. */
  timeoutMs?: number;
  /** Retries in a row that bring nothing new. */
  retries?: number;
  /** A hash that the caller will check the file against. It names the version, which some hosts do not. */
  hash?: string;
  /** What errors call it. */
  subject?: string;
}

/** What has arrived of a file so far. */
export interface PartialFile {
  readonly size: number;
  /** Which version of the file these bytes are from. Without one they cannot be added to. */
  readonly version?: string;
  /** Empties it, for the first bytes of `version`. */
  restart(version?: string): Promise<void>;
  append(chunk: Uint8Array): Promise<void>;
}

export const readVersion = ({ headers }: Response) => headers.get("etag") ?? headers.get("last-modified") ?? undefined;

/** Node's fetch says only "fetch failed" or "terminated", and keeps the reason as the cause, or one for each address. */
export function findReason(error: unknown): string {
  const reason = (error instanceof Error && error.cause) || error;
  return errorMessage(reason instanceof AggregateError ? reason.errors[0] : reason);
}

/** One request, which is aborted whenever its host keeps it waiting for too long. */
async function request(url: string, init: RequestInit, options: DownloadOptions) {
  const { signal, timeoutMs = TIMEOUT_MS, subject = "the download" } = options;
  const own = new AbortController();
  const either = signal ? AbortSignal.any([signal, own.signal]) : own.signal;
  async function wait<T>(answer: Promise<T>, failure: string): Promise<T> {
    const timer = setTimeout(() => own.abort(new Error(`nothing came for ${timeoutMs / 1000} s`)), timeoutMs);
    try {
      return await answer;
    } catch (error) {
      signal?.throwIfAborted();
      throw new DownloadError(`${subject} ${failure} (${findReason(either.reason ?? error)})`);
    } finally {
      clearTimeout(timer);
    }
  }
  const headers = { ...options.headers, ...init.headers };
  const asked = fetch(url, { ...init, headers, cache: "no-store", signal: either });
  const response = await wait(asked, "could not reach its server");
  const reader = response.body?.getReader();
  const read = async () => reader && (await wait(reader.read(), "was cut short")).value;
  return { response, read, close: () => void reader?.cancel().catch(() => {}) };
}

const statusError = ({ status }: Response) => new DownloadError(`the host answered HTTP ${status}`, status);

function retry<T>(attempt: () => Promise<T>, { signal, timeoutMs = TIMEOUT_MS, retries = RETRIES }: DownloadOptions) {
  return pRetry(attempt, {
    signal,
    retries,
    minTimeout: timeoutMs / 30,
    shouldRetry: ({ error }) => isTransient(error),
  });
}

/** The answer to a HEAD request. A redirect is not followed. */
export function head(url: string, options: DownloadOptions): Promise<Response> {
  return retry(async () => {
    const { response } = await request(url, { method: "HEAD", redirect: "manual" }, options);
    if (response.status >= 400) throw statusError(response);
    return response;
  }, options);
}

/** Hears of each piece. `total` is the file's size, or 0 where the host does not give it. */
type OnPiece = (total: number) => void;

async function fetchRest(
  url: string,
  file: PartialFile,
  options: DownloadOptions,
  onPiece: OnPiece,
): Promise<Response> {
  const from = file.version ? file.size : 0;
  // The versions are compared below, since If-Range would need another origin's consent.
  const { response, read, close } = await request(url, from ? { headers: { range: `bytes=${from}-` } } : {}, options);
  try {
    const [, start, length] = /^bytes (\d+)-\d+\/(\d+)$/.exec(response.headers.get("content-range") ?? "") ?? [];
    const version = options.hash ?? readVersion(response);
    const isPart = response.status === 206;
    const continues = isPart && Number(start) === from && version === file.version;
    if (from && !continues && (isPart || response.status === 416)) {
      close();
      await file.restart();
      return await fetchRest(url, file, options, onPiece);
    }
    if (!response.ok) throw statusError(response);
    // A host that ignores Range sends the whole file.
    if (!continues) await file.restart(version);
    const total = Number(length ?? response.headers.get("content-length"));
    for (let chunk = await read(); chunk; chunk = await read()) {
      await file.append(chunk);
      onPiece(total);
    }
    if (isPart && file.size < total) throw new DownloadError(`${options.subject ?? "the download"} was cut short`);
    return response;
  } finally {
    close();
  }
}

/** Fetches what `file` lacks of `url`, and gives the last response. Whatever arrived before a failure stays in `file`. */
export async function download(url: string, file: PartialFile, options: DownloadOptions, onPiece: OnPiece = () => {}) {
  let furthest = file.size;
  let last: Response | undefined;
  const attempt = () =>
    fetchRest(url, file, options, onPiece).catch((error) => {
      if (!isTransient(error) || file.size <= furthest) throw error;
      // An attempt that got further than any before it starts the count of retries anew.
      furthest = file.size;
      return undefined;
    });
  while (!last) last = await retry(attempt, options);
  return last;
}
