// What the browser keeps of each model.
import { sum } from "d3";
import { MODEL_CACHE } from "../../../models/card.ts";
import { queryClient } from "../../queries.ts";
import { MODELS_URL } from "./catalogue.ts";
import type { MenuEntry } from "./menu-entries.ts";

/** Call this when the browser or the server has gained or lost a model. It renews every query whose key starts with "models". */
export const refreshModelQueries = () => void queryClient.invalidateQueries({ queryKey: ["models"] });

const fileListUrl = (prefix: string, dtype: string) => `${prefix}files-${dtype}.json`;

export async function keepFileList(prefix: string, dtype: string, urls: string[]): Promise<void> {
  const { cache } = await listKeptFiles(prefix);
  await cache?.put(fileListUrl(prefix, dtype), Response.json(urls));
}

async function listKeptFiles(prefix: string) {
  const cache = await globalThis.caches?.open(MODEL_CACHE).catch(() => undefined);
  return { cache, requests: ((await cache?.keys()) ?? []).filter(({ url }) => url.startsWith(prefix)) };
}

/** The models of this site or the Hub that the browser keeps files of, though the menu does not offer them. */
export async function findUnlisted(menu: MenuEntry[]): Promise<{ prefix: string; name: string }[]> {
  const { requests } = await listKeptFiles("");
  const prefixes = requests.map(({ url }) =>
    url.startsWith(MODELS_URL.href)
      ? url.slice(0, url.indexOf("/", MODELS_URL.href.length) + 1)
      : /^(.*\/)resolve\//.exec(url)?.[1],
  );
  return [...new Set(prefixes)].flatMap((prefix) =>
    prefix && !menu.some((entry) => entry.prefix === prefix) ? [{ prefix, name: prefix.split("/").at(-2) ?? "" }] : [],
  );
}

export async function countKeptBytes(prefix: string): Promise<number> {
  const { cache, requests } = await listKeptFiles(prefix);
  const responses = await Promise.all(requests.map((request) => cache?.match(request)));
  return sum(responses, (response) => Number(response?.headers.get("content-length")));
}

/** Whether the browser still has every file that this model needed when it was last loaded. */
export async function isModelStored({ prefix, dtype = "" }: MenuEntry): Promise<boolean> {
  if (!prefix) return false;
  const { cache, requests } = await listKeptFiles(prefix);
  const needed: string[] | undefined = await (await cache?.match(fileListUrl(prefix, dtype)))?.json();
  return needed?.every((file) => requests.some(({ url }) => url === file)) ?? false;
}

export async function clearKept(prefix: string): Promise<void> {
  const { cache, requests } = await listKeptFiles(prefix);
  await Promise.all(requests.map((request) => cache?.delete(request)));
  refreshModelQueries();
}
