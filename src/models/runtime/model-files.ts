import { errorMessage } from "../../util/errors.ts";
import type { ByteProgress } from "../../util/progress.ts";
import { MODEL_CACHE } from "../card.ts";

const PROGRESS_INTERVAL_MS = 100;

/**
 * Fetches a model's files for transformers.js, and keeps them in the browser. The library's own cache would keep a
 * page that a host sent in place of a file, pad a short download with zeros, and pass over full storage in silence.
 */
export class ModelFiles {
  /** The first fault. The library reports any as "not found". */
  fault?: Error;
  /** Why the files could not all be kept. */
  unkept?: string;
  private readonly totals: Map<string, number>;
  private done = 0;
  private reportedAt = 0;

  /** `sizes` holds the bytes of the files that are known to be needed, by URL. */
  constructor(
    private readonly sizes: Map<string, number>,
    private readonly report: (progress: ByteProgress) => void,
  ) {
    this.totals = new Map(sizes);
  }

  readonly fetch = async (input: string | URL): Promise<Response> => {
    const url = new URL(input, import.meta.url).href;
    try {
      return await this.get(url);
    } catch (error) {
      const fault = new Error(`${url.split("/").pop()}: ${errorMessage(error)}`);
      this.fault ??= Object.assign(fault, { name: "DownloadError" });
      throw fault;
    }
  };

  private async get(url: string): Promise<Response> {
    // A page that is not a secure context has no cache.
    const cache = await globalThis.caches?.open(MODEL_CACHE).catch(() => undefined);
    const kept = await cache?.match(url);
    const keptSize = Number(kept?.headers.get("content-length"));
    if (kept?.ok && keptSize === (this.sizes.get(url) ?? keptSize)) {
      this.totals.set(url, keptSize);
      this.advance(keptSize);
      return kept;
    }

    // That an optional file is missing is kept too, for when there is no network to say so.
    const response = await fetch(url, { cache: "no-store" }).catch(() => (kept?.status === 404 ? kept : undefined));
    if (!response) throw new Error("its server could not be reached");
    const missing = response.status === 404 && !this.sizes.has(url);
    const file = missing ? new Blob() : await this.download(url, response);
    const copy = () => new Response(file, { status: response.status, headers: { "content-length": `${file.size}` } });
    try {
      if (!cache) throw new Error("this page has no storage for it, which needs https or localhost");
      await cache.put(url, copy());
    } catch (error) {
      this.unkept = errorMessage(error);
    }
    return copy();
  }

  private async download(url: string, { ok, status, headers, body }: Response): Promise<Blob> {
    if (status === 401 || status === 403)
      throw new Error("the host refused it; the name is wrong, or the model is gated");
    if (!ok) throw new Error(`the host answered HTTP ${status}`);
    const expected = this.sizes.get(url);
    this.totals.set(url, expected ?? Number(headers.get("content-length")));
    const counter = new TransformStream<Uint8Array>({
      transform: (chunk, controller) => {
        this.advance(chunk.length);
        controller.enqueue(chunk);
      },
    });
    const file = await new Response(body?.pipeThrough(counter)).blob().catch(() => {
      throw new Error("the download was cut short");
    });
    if (/^\s*<(!doctype|html|head|body)/i.test(await file.slice(0, 200).text())) {
      throw new Error("the host sent a web page in place of this file");
    }
    if (expected !== undefined && file.size !== expected) {
      throw new Error(`the download was cut short, or is another file (${file.size} bytes, not ${expected})`);
    }
    return file;
  }

  private advance(bytes: number): void {
    this.done += bytes;
    const total = Math.max(
      this.done,
      [...this.totals.values()].reduce((sum, size) => sum + size, 0),
    );
    if (this.done < total && performance.now() - this.reportedAt < PROGRESS_INTERVAL_MS) return;
    this.reportedAt = performance.now();
    this.report({ stage: "load", done: this.done, total });
  }
}
