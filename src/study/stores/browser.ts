// Studies that a visitor has imported. They lie in the browser's IndexedDB, as the same files that a folder would hold.
import { createStore, del, get, set } from "idb-keyval";
import { isImported } from "../listing.ts";
import type { StudySource } from "../store.ts";
import { httpSource } from "./http.ts";

const files = createStore("thermoscope-studies", "files");

export function browserFiles(name: string) {
  return {
    name,
    read: (path: string) => get<Uint8Array>(`${name}/${path}`, files),
    // A view would be stored with the whole buffer that it lies in.
    write: (path: string, bytes: Uint8Array) => set(`${name}/${path}`, bytes.slice(), files),
    remove: (path: string) => del(`${name}/${path}`, files),
  };
}

/** `0` is the character after `/`. */
export const removeFiles = (name: string) => del(IDBKeyRange.bound(`${name}/`, `${name}0`) as unknown as string, files);

/** The study of a name, in this browser or on the site at `base`. */
export function namedStudySource(name: string, base = "", signal?: AbortSignal): StudySource {
  return isImported(name) ? browserFiles(name) : httpSource(`${base}studies/${encodeURIComponent(name)}`, signal);
}
