// What Node does natively, several times as fast. `#platform` in package.json picks this file or its neighbour.
import { createHash } from "node:crypto";
import { gunzipSync } from "node:zlib";
import type * as Browser from "../platform.ts";

export const sha256Hex: typeof Browser.sha256Hex = (bytes) => createHash("sha256").update(bytes).digest("hex");

export const sha256HexAfter: typeof Browser.sha256HexAfter = (start) => {
  const begun = createHash("sha256").update(start);
  return (rest) => begun.copy().update(rest).digest("hex");
};

export const gunzip: typeof Browser.gunzip = (bytes, length) => {
  const { buffer, byteOffset, byteLength } = gunzipSync(bytes, { chunkSize: length + 64, maxOutputLength: length + 1 });
  return new Uint8Array(buffer, byteOffset, byteLength);
};
