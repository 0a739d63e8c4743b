import { createXXHash64 } from "hash-wasm";

/**
 * The XXH64 of some bytes, in hex. It notices damage, not forgery. It reads gigabytes a second, several times as fast as
 * SHA-256, takes a file piece by piece, and needs no https.
 */
export async function checksum(chunks: AsyncIterable<Uint8Array>): Promise<string> {
  const hash = await createXXHash64();
  for await (const chunk of chunks) hash.update(chunk);
  return hash.digest();
}
