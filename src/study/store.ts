// What the reader and the writer ask of the place where a study's files lie. `stores/` has one file for each place.
import { withErrorContext } from "../util/errors.ts";
import { shortHash } from "../util/hash.ts";
import { MANIFEST_FILE } from "./manifest.ts";
import type { measurePrompts } from "./measure-prompts.ts";

export interface StudySource {
  /** For messages. */
  name: string;
  /** Undefined where there is no such file. `hash` is the expected one, which a cache may use as a key. */
  read(path: string, hash?: string): Promise<Uint8Array | undefined>;
}

export type Gzip = (bytes: Uint8Array) => Uint8Array;

export interface StudyStore extends StudySource {
  /** Replaces a file whole, or not at all. */
  write(path: string, bytes: Uint8Array): Promise<void>;
  remove(path: string): Promise<void>;
  gzip: Gzip;
  /** Takes the place of `measurePrompts` where several cores can share that work. */
  measureInThreads?: typeof measurePrompts;
}

/** Reads and decodes a file that must be there and match its hash. Any error names the file. */
export function readChecked<T>(
  source: StudySource,
  path: string,
  hash: string | undefined,
  decode: (bytes: Uint8Array) => T | Promise<T>,
): Promise<T> {
  return withErrorContext(`${source.name}/${path}`, async () => {
    const bytes = await source.read(path, hash);
    if (!bytes)
      throw new Error(path === MANIFEST_FILE ? "no such file, so there is no study here" : "the file is missing");
    if (hash && shortHash(bytes) !== hash)
      throw new Error("the file is damaged or cut short (its hash is not the manifest's)");
    return decode(bytes);
  });
}
