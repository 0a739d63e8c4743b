// A browser's own hashing and unzipping are asynchronous, and its hashing needs https.
import { sha256 } from "@noble/hashes/sha2.js";
import { bytesToHex } from "@noble/hashes/utils.js";
import { gunzipSync } from "fflate";

export const sha256Hex = (bytes: Uint8Array): string => bytesToHex(sha256(bytes));

/** Hashes contents that all begin with `start`, which is read only once. */
export function sha256HexAfter(start: Uint8Array): (rest: Uint8Array) => string {
  const begun = sha256.create().update(start);
  return (rest) => bytesToHex(begun.clone().update(rest).digest());
}

/** `length` is the size that it is said to expand to. */
export const gunzip = (bytes: Uint8Array, length: number): Uint8Array =>
  gunzipSync(bytes, { out: new Uint8Array(length) });
