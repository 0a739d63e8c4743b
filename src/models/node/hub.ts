import { existsSync } from "node:fs";
import { join } from "node:path";
import { DownloadError, type DownloadOptions, download, head, readVersion } from "../../util/download.ts";
import { sha256Files } from "../../util/node/hash-files.ts";
import { HUB_ID } from "../card.ts";
import { readHubSha256 } from "../hub-sha256.ts";
import { DiskFile } from "./disk-file.ts";
import { findHubToken } from "./hub-token.ts";

const MOST_REDIRECTS = 5;

/** For a name that is known not to be a folder. */
export function checkHubId(name: string): void {
  if (existsSync(name)) throw new Error("this is a file; give the folder that holds the model");
  if (!HUB_ID.test(name)) throw new Error("neither a folder nor a Hub id such as OWNER/NAME");
}

/** What the Hub says of a file before it is fetched. */
export interface HubFile {
  name: string;
  /** 0 where the Hub does not say. */
  size: number;
  sha256?: string;
  version?: string;
}

/** One repository on the Hub, or on the mirror in HF_ENDPOINT. */
export class HubRepo {
  private readonly token = findHubToken();

  constructor(
    private readonly id: string,
    private readonly signal?: AbortSignal,
  ) {}

  /** Saves a file anew in `folder`, if the repository has it. */
  async downloadOptional(name: string, folder: string): Promise<void> {
    const file = new DiskFile(join(folder, name));
    await file.remove();
    await this.ask(name, (url, options) => download(url, file, options)).catch((error) => {
      if (error.status !== 404) throw error;
    });
  }

  describe(name: string): Promise<HubFile> {
    return this.ask(name, async (first, options) => {
      // A renamed repository redirects within the Hub. A large file redirects out of it, and that answer describes it.
      for (let url = new URL(first), redirects = 0; ; redirects++) {
        const response = await head(url.href, options);
        const { headers, ok } = response;
        const next = new URL(headers.get("location") ?? url, url);
        if (ok || next.origin !== url.origin || headers.has("x-linked-etag") || redirects === MOST_REDIRECTS) {
          const size = Number(headers.get("x-linked-size") ?? (ok ? headers.get("content-length") : 0));
          return { name, size, sha256: readHubSha256(response), version: readVersion(response) };
        }
        url = next;
      }
    });
  }

  /** Saves a file in `folder`, using what an earlier try left there. `report` hears how many of its bytes are in. */
  async downloadChecked(wanted: HubFile, folder: string, report: (bytes: number) => void): Promise<void> {
    const { name, size, sha256, version } = wanted;
    const file = new DiskFile(join(folder, name));
    const kept = file.size;
    const isFinished = kept > 0 && kept === size && file.version && file.version === (sha256 ?? version);
    if (!isFinished)
      await this.ask(name, (url, options) =>
        download(url, file, { ...options, hash: sha256 }, () => report(file.size)),
      );
    report(file.size);
    if (file.size < size) throw new DownloadError(`the download of ${name} was cut short`);
    if (!sha256 || sha256 === (await sha256Files([file.path]))) return;
    await file.remove();
    if (!kept) throw new DownloadError(`${name} arrived damaged: its SHA-256 is not the one that the Hub gives`);
    return this.downloadChecked(wanted, folder, report);
  }

  /** Runs `work` on a file's URL, and explains the Hub's refusals. */
  private async ask<T>(name: string, work: (url: string, options: DownloadOptions) => Promise<T>): Promise<T> {
    const { HF_ENDPOINT, HF_HUB_DOWNLOAD_TIMEOUT } = process.env;
    const endpoint = (HF_ENDPOINT || "https://huggingface.co").replace(/\/$/, "");
    try {
      return await work(`${endpoint}/${this.id}/resolve/main/${encodeURIComponent(name)}`, {
        // fetch drops the token when a redirect leaves the Hub's origin. Without compression, Content-Length is the size.
        headers: { "accept-encoding": "identity", ...(this.token && { authorization: `Bearer ${this.token}` }) },
        signal: this.signal,
        timeoutMs: Number(HF_HUB_DOWNLOAD_TIMEOUT) > 0 ? 1000 * Number(HF_HUB_DOWNLOAD_TIMEOUT) : undefined,
        subject: `the download of ${name}`,
      });
    } catch (error) {
      if (!(error instanceof DownloadError && error.status)) throw error;
      throw new DownloadError(this.explain(name, error.status), error.status);
    }
  }

  private explain(name: string, status: number): string {
    if (status === 404) return `the repository has no ${name}`;
    if (status !== 401 && status !== 403) return `the Hub answered HTTP ${status} for ${name}`;
    const remedy = this.token
      ? ", and that your token (from HF_TOKEN, or else `hf auth login`) is still valid and has access to it"
      : "; if it is gated, accept its licence there, and run `hf auth login` or set HF_TOKEN";
    return `the Hub refused ${name} (HTTP ${status}). Check the name${remedy}`;
  }
}
