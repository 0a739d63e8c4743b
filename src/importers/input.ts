import { concatBytes } from "@noble/hashes/utils.js";
import { type Chunks, checkFileSize, readChunks } from "../util/lines.ts";

/** A file from a disk, a drop or a zip. It can be opened more than once. */
export interface InputFile {
  /** With its folders, between slashes. */
  name: string;
  size: number;
  /** It came with a folder or a zip, where it may have nothing to do with the study. */
  found?: boolean;
  open(): Chunks;
  /** Some bytes from anywhere in it, which reading a zip takes. */
  slice?(start: number, end: number): Promise<Uint8Array>;
}

/** Logits in JSON shrink to about a tenth, and even very repetitive ones to a hundredth. A run of zeros reaches a thousandth. */
const MOST_EXPANSION = 400;
const FREE_BYTES = 64e6;

export function checkExpansion(packed: number, unpacked: number): void {
  if (unpacked > FREE_BYTES + MOST_EXPANSION * packed) {
    throw new Error(`it expands to more than ${MOST_EXPANSION} times its size, which no real dump does`);
  }
}

export function blobFile(blob: Blob, name: string, found?: boolean): InputFile {
  return {
    name,
    found,
    size: blob.size,
    open: () => readChunks(blob.stream()),
    slice: async (start, end) => new Uint8Array(await blob.slice(start, end).arrayBuffer()),
  };
}

/** The file, or its start: at least `enough` bytes if it has them. */
export async function readBytes(file: InputFile, enough: number): Promise<Uint8Array> {
  const chunks: Uint8Array[] = [];
  let length = 0;
  for await (const chunk of file.open()) {
    chunks.push(chunk);
    length += chunk.length;
    if (length >= enough) break;
  }
  return concatBytes(...chunks);
}

/** A packed file shows its true size only once it is read. */
export async function readWholeFile(file: InputFile, mostMegabytes: number): Promise<Uint8Array> {
  checkFileSize(file.size, mostMegabytes);
  const bytes = await readBytes(file, mostMegabytes * 1e6 + 1);
  checkFileSize(bytes.length, mostMegabytes);
  return bytes;
}

/** The decompressor hands out all that one piece expands to at once, so pieces are kept small. */
const GZIP_PIECE = 1 << 16;

export function gunzipFile(file: InputFile): InputFile {
  async function* open() {
    const { writable, readable } = new DecompressionStream("gzip");
    const writer = writable.getWriter();
    let [packed, unpacked] = [0, 0];
    async function feed() {
      for await (const chunk of file.open()) {
        for (let start = 0; start < chunk.length; start += GZIP_PIECE) {
          const piece = chunk.slice(start, start + GZIP_PIECE);
          packed += piece.length;
          await writer.ready;
          await writer.write(piece);
        }
      }
      await writer.close();
    }
    // A failure on either side also fails the reading below.
    feed().catch((error) => writer.abort(error).catch(() => {}));
    async function* unpack() {
      try {
        yield* readChunks(readable);
      } catch (cause) {
        throw new Error("the gzip data is damaged or cut short", { cause });
      }
    }
    for await (const chunk of unpack()) {
      unpacked += chunk.length;
      checkExpansion(packed, unpacked);
      yield chunk;
    }
  }
  return { ...file, open, slice: undefined };
}
