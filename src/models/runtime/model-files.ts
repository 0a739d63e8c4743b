import { sum } from "d3-array";
import { createSHA256 } from "hash-wasm";
import { checksum } from "../../util/checksum.ts";
import { DownloadError, download } from "../../util/download.ts";
import { errorMessage } from "../../util/errors.ts";
import { readChunks } from "../../util/lines.ts";
import { type ByteProgress, thinReports } from "../../util/progress.ts";
import { DAMAGED_STATUS, MODEL_CACHE } from "../card.ts";
import { readHubSha256 } from "../hub-sha256.ts";
import { BrowserFile } from "./browser-file.ts";

/** Holds the checksum that a kept file had when it arrived. */
const CHECKSUM_HEADER = "x-checksum";

/** What a prepared model's card says of one of its files. */
export interface ExpectedFile {
  size: number;
  checksum: string;
}

function explain(error: unknown): string {
  const status = error instanceof DownloadError && error.status;
  if (status === 401 || status === 403) return "the host refused it; the name is wrong, or the model is gated";
  if (status === DAMAGED_STATUS) return "the server’s copy was damaged; trying again has it made anew";
  return errorMessage(error);
}

/** The checksum of a file that has just arrived, if it is the file that the card or the Hub describes. */
async function checkArrival(file: Blob, response: Response, expected?: ExpectedFile): Promise<string> {
  if (/^\s*<(!doctype|html|head|body)/i.test(await file.slice(0, 200).text())) {
    throw new Error("the host sent a web page in place of this file");
  }
  if (expected && file.size !== expected.size) {
    throw new Error(`the download was cut short, or is another file (${file.size} bytes, not ${expected.size})`);
  }
  const sha256 = !expected && readHubSha256(response);
  if (sha256 && sha256 !== (await checksum(readChunks(file.stream()), createSHA256))) {
    throw new Error("it arrived damaged: its SHA-256 is not the one that the Hub gives");
  }
  const found = await checksum(readChunks(file.stream()));
  if (expected && found !== expected.checksum) {
    throw new Error("it arrived damaged. If it does again, the site’s own copy is damaged, and must be built again");
  }
  return found;
}

/**
 * Fetches a model's files for transformers.js, and keeps them in the browser. The library's own cache would keep a
 * page that a host sent in place of a file, pad a short download with zeros, and pass over full storage in silence.
 */
export class ModelFiles {
  /** The first fault. The library reports any as "not found". */
  fault?: Error;
  /** Why the files could not all be kept. */
  unkept?: string;
  private readonly progress: Map<string, { done: number; total: number }>;
  private readonly reportThinly = thinReports((progress: ByteProgress) => this.report(progress));
  /** Downloads take turns. One that the browser or the host held back for another would pass for a silent one. */
  private lastDownload: Promise<unknown> = Promise.resolve();

  /** `expected` holds the files that are known to be needed, by URL. */
  constructor(
    private readonly expected: Map<string, ExpectedFile>,
    private readonly report: (progress: ByteProgress) => void,
  ) {
    this.progress = new Map([...expected].map(([url, { size }]) => [url, { done: 0, total: size }]));
  }

  /** Of all the files that were needed. */
  get urls(): string[] {
    return [...this.progress.keys()];
  }

  readonly fetch = async (input: string | URL): Promise<Response> => {
    const url = new URL(input, import.meta.url).href;
    try {
      return await this.get(url);
    } catch (error) {
      const fault = new DownloadError(`${url.split("/").pop()}: ${explain(error)}`);
      this.fault ??= fault;
      throw fault;
    }
  };

  private async get(url: string): Promise<Response> {
    // A page that is not a secure context has no cache.
    const cache = await globalThis.caches?.open(MODEL_CACHE).catch(() => undefined);
    const kept = cache && (await this.findIntact(url, cache));
    if (kept?.ok) return kept;

    const file = await BrowserFile.open(url, cache);
    // That an optional file is missing is kept too, for when there is no network to say so.
    const response = await this.downloadInTurn(url, file, kept ? 0 : undefined).catch(async (error) => {
      if (!this.expected.has(url) && (error.status === 404 || (kept && !error.status))) return undefined;
      await file.savePiece();
      throw error;
    });
    if (!response) return this.keep(url, new Blob(), { status: 404 }, cache);
    const blob = file.toBlob();
    const found = await checkArrival(blob, response, this.expected.get(url)).finally(() => file.discardPieces());
    return this.keep(url, blob, { headers: { "content-length": `${blob.size}`, [CHECKSUM_HEADER]: found } }, cache);
  }

  /** The kept copy, unless it is damaged. It is checked as a stream and then opened again, so it is never held twice. */
  private async findIntact(url: string, cache: Cache): Promise<Response | undefined> {
    const kept = await cache.match(url);
    if (!kept?.ok) return kept;
    const wanted = this.expected.get(url)?.checksum ?? kept.headers.get(CHECKSUM_HEADER);
    const found = kept.body && (await checksum(readChunks(kept.body)).catch(() => undefined));
    if (!found || found !== wanted) return void (await cache.delete(url));
    const size = Number(kept.headers.get("content-length"));
    this.advance(url, size, size);
    return cache.match(url);
  }

  private downloadInTurn(url: string, file: BrowserFile, retries?: number): Promise<Response> {
    const turn = this.lastDownload.then(() => {
      if (this.fault) throw this.fault;
      const hash = this.expected.get(url)?.checksum;
      return download(url, file, { retries, hash }, (total) => this.advance(url, file.size, total));
    });
    // Its result is dropped, so that no file stays in memory through it.
    this.lastDownload = Promise.allSettled([turn]).then(() => {});
    return turn;
  }

  private async keep(url: string, file: Blob, init: ResponseInit, cache?: Cache): Promise<Response> {
    try {
      if (!cache) throw new Error("this page has no storage for it, which needs https or localhost");
      await cache.put(url, new Response(file, init));
    } catch (error) {
      this.unkept = errorMessage(error);
    }
    return new Response(file, init);
  }

  private advance(url: string, bytes: number, size: number): void {
    this.progress.set(url, { done: bytes, total: Math.max(bytes, this.expected.get(url)?.size ?? size) });
    const files = [...this.progress.values()];
    const [done, total] = [sum(files, (file) => file.done), sum(files, (file) => file.total)];
    const report = done < total ? this.reportThinly : this.report;
    report({ stage: "load", done, total });
  }
}
