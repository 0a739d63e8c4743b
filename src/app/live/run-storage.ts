// Runs in IndexedDB. Each file is kept as text, since Safari's private windows refuse Blobs there. It lies under a key
// of its own, `[key]`, so that listing the runs reads none of it.
import { createStore, delMany, getMany, promisifyRequest } from "idb-keyval";
import type { RunStorage, SavedRun } from "./state/saved-run.ts";

const runs = createStore("thermoscope-runs", "runs");

export const runStorage: RunStorage = {
  // Every string sorts before every array.
  list: () => runs("readonly", (store) => promisifyRequest(store.getAll(IDBKeyRange.upperBound([], true)))),
  async read(key) {
    const [saved, text] = await getMany([key, [key]], runs);
    // Version 1 holds its file within it, as a Blob.
    return saved && { saved, file: saved.version === 1 ? saved.file : new Blob([text]) };
  },
  replace: (saved, text, expected) =>
    runs("readwrite", async (store) => {
      const found = await promisifyRequest<SavedRun | undefined>(store.get(saved.key));
      if (found?.savedAt === expected) {
        store.put(saved, saved.key);
        store.put(text, [saved.key]);
      }
      await promisifyRequest(store.transaction);
      return found?.savedAt;
    }),
  delete: (key) => delMany([key, [key]], runs),
};
