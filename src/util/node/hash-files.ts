import { createHash } from "node:crypto";
import { open } from "node:fs/promises";
import { checksum } from "../checksum.ts";

/** The files' bytes, end to end. Each piece is overwritten by the next, which spares the garbage collector gigabytes. */
async function* readPieces(paths: string[]) {
  const buffer = new Uint8Array(1 << 20);
  for (const path of paths) {
    const file = await open(path);
    try {
      for (let read = await file.read(buffer); read.bytesRead; read = await file.read(buffer)) {
        yield buffer.subarray(0, read.bytesRead);
      }
    } finally {
      await file.close();
    }
  }
}

export const checksumFile = (path: string) => checksum(readPieces([path]));

/** The SHA-256 of the files, end to end. */
export async function sha256Files(paths: string[]): Promise<string> {
  const hash = createHash("sha256");
  for await (const piece of readPieces(paths)) hash.update(piece);
  return hash.digest("hex");
}
