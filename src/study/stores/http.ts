import type { StudySource } from "../store.ts";

/** A file that has a hash is cached under it. The manifest, which holds the hashes, is always checked. */
export const fileUrl = (url: string, path: string, hash?: string) => `${url}/${path}${hash ? `?${hash}` : ""}`;

/** A study on any static host. */
export function httpSource(url: string, signal?: AbortSignal): StudySource {
  return {
    name: url,
    async read(path, hash) {
      const cache = hash ? "default" : "no-cache";
      const response = await fetch(fileUrl(url, path, hash), { cache, signal }).catch(() => {
        throw new Error("the server could not be reached");
      });
      // Hosts of single-page apps answer with their page where a file is missing.
      if (response.status === 404 || (response.ok && response.headers.get("content-type")?.includes("text/html")))
        return undefined;
      if (!response.ok) throw new Error(`the server answered HTTP ${response.status}`);
      return new Uint8Array(await response.arrayBuffer());
    },
  };
}
