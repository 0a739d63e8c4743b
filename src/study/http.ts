import type { StudySource } from "./reader.ts";

/** A study on any static host. */
export function httpSource(url: string): StudySource {
  return {
    name: url,
    async read(path, hash) {
      // A file that has a hash is cached under it. The manifest, which holds the hashes, is always checked.
      const response = await fetch(`${url}/${path}${hash ? `?${hash}` : ""}`, {
        cache: hash ? "default" : "no-cache",
      }).catch(() => {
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
