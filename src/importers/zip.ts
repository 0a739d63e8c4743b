import { type FileEntry, Reader, ZipReader } from "@zip.js/zip.js/lib/zip-core-native.js";
import { addErrorContext } from "../util/errors.ts";
import { readChunks } from "../util/lines.ts";
import { checkExpansion, type InputFile } from "./input.ts";

/** A study has a file for each prompt, and a Mac adds one of its own to each. */
const MOST_ENTRIES = 250_000;
const damaged = (error: unknown) => addErrorContext("the zip is damaged or cut short", error);

class SliceReader extends Reader<undefined> {
  constructor(private readonly file: Required<Pick<InputFile, "size" | "slice">>) {
    super(undefined);
    this.size = file.size;
  }

  override readUint8Array(start: number, length: number): Promise<Uint8Array> {
    return this.file.slice(start, Math.min(this.size, start + length));
  }
}

/** The library checks the entry's checksum, and stops where it grows past the size that it declared. */
async function* readEntry(entry: FileEntry) {
  let fail: (error: unknown) => void;
  const { readable, writable } = new TransformStream<Uint8Array, Uint8Array>({
    start(controller) {
      fail = (error) => controller.error(error);
    },
  });
  const written = entry.getData(writable, { checkSignature: true });
  written.catch((error) => fail(error));
  try {
    yield* readChunks(readable);
    await written;
  } catch (error) {
    throw damaged(error);
  }
}

/** The files in a zip. Their names only ever serve to find and to name them. */
export async function listZipFiles({ name, size, slice }: InputFile): Promise<InputFile[]> {
  if (!slice) throw new Error("a zip inside another packed file cannot be read; unpack the outer one");
  const entries: FileEntry[] = [];
  let unpacked = 0;
  let total = 0;
  const listing = new ZipReader(new SliceReader({ size, slice }), { useWebWorkers: false }).getEntriesGenerator({
    onprogress(_, count) {
      total = count;
    },
  });
  for (;;) {
    const { done, value: entry } = await listing.next().catch((error) => Promise.reject(damaged(error)));
    if (done) break;
    if (total > MOST_ENTRIES) throw new Error(`the zip has more than ${MOST_ENTRIES} files`);
    if (entry.directory) continue;
    if (entry.encrypted) throw new Error("the zip has a password; unpack it first");
    entries.push(entry);
    unpacked += entry.uncompressedSize;
    checkExpansion(size, unpacked);
  }
  return entries.map((entry) => ({
    // Windows PowerShell writes backslashes.
    name: `${name}/${entry.filename.replaceAll("\\", "/")}`,
    size: entry.uncompressedSize,
    found: true,
    open: () => readEntry(entry),
  }));
}
