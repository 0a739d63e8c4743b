import { createXXHash64, type IHasher } from "hash-wasm";

/**
 * A hash of some bytes, in hex. XXH64 notices damage, not forgery. It reads gigabytes a second, several times as fast as
 * SHA-256, takes a file piece by piece, and needs no https.
 */
export async function checksum(
  chunks: AsyncIterable<Uint8Array>,
  createHash: () => Promise<IHasher> = createXXHash64,
): Promise<string> {
  const hash = await createHash();
  for await (const chunk of chunks) hash.update(chunk);
  return hash.digest();
}
