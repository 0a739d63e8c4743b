import { createWriteStream, existsSync } from "node:fs";
import { join } from "node:path";
import { pipeline } from "node:stream/promises";
import { errorMessage } from "../../util/errors.ts";
import { HUB_ID } from "../card.ts";

/** For a name that is known not to be a folder. */
export function checkHubId(name: string): void {
  if (existsSync(name)) throw new Error("this is a file; give the folder that holds the model");
  if (!HUB_ID.test(name)) throw new Error("neither a folder nor a Hub id such as OWNER/NAME");
}

/** Node's fetch says only "fetch failed" or "terminated", and keeps the reason as the cause. */
function reason(error: unknown): string {
  return errorMessage((error instanceof Error && error.cause) || error);
}

/** Asks the Hub for one file of a repository; undefined where it has none. */
async function request(repo: string, file: string, method: "GET" | "HEAD"): Promise<Response | undefined> {
  const { HF_ENDPOINT, HF_TOKEN } = process.env;
  const endpoint = (HF_ENDPOINT || "https://huggingface.co").replace(/\/$/, "");
  // fetch drops the token when a redirect leaves the Hub's origin. Without compression, Content-Length is the size.
  const headers = { "accept-encoding": "identity", ...(HF_TOKEN && { authorization: `Bearer ${HF_TOKEN}` }) };
  const url = `${endpoint}/${repo}/resolve/main/${encodeURIComponent(file)}`;
  const response = await fetch(url, { method, headers }).catch((error) => {
    throw new Error(`could not reach the Hub for ${file} (${reason(error)})`);
  });
  if (response.ok) return response;
  await response.body?.cancel();
  if (response.status === 404) return undefined;
  if (response.status === 401 || response.status === 403) {
    const remedy = HF_TOKEN ? "check that HF_TOKEN has access to it" : "accept its licence there and set HF_TOKEN";
    throw new Error(`the Hub refused ${file} (HTTP ${response.status}). Check the name; if it is gated, ${remedy}`);
  }
  throw new Error(`the Hub answered HTTP ${response.status} for ${file}`);
}

export async function hubFileSize(repo: string, file: string): Promise<number> {
  const response = await request(repo, file, "HEAD");
  if (!response) throw new Error(`the repository has no ${file}`);
  return Number(response.headers.get("content-length"));
}

/** Saves a file of `repo` in `folder`, if the repository has it. */
export async function download(repo: string, file: string, folder: string, advance?: (bytes: number) => void) {
  const body = (await request(repo, file, "GET"))?.body;
  if (!body) return;
  async function* counted(chunks: AsyncIterable<Uint8Array>) {
    for await (const chunk of chunks) {
      advance?.(chunk.length);
      yield chunk;
    }
  }
  await pipeline(counted(body), createWriteStream(join(folder, file))).catch((error) => {
    throw new Error(`the download of ${file} was cut short (${reason(error)})`);
  });
}
