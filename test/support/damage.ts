import { readFileSync, statSync, utimesSync, writeFileSync } from "node:fs";

/** Flips one bit in the middle of a file, and leaves its size and its times as they were. */
export function damage(path: string): void {
  const [bytes, { atime, mtime }] = [readFileSync(path), statSync(path)];
  bytes[bytes.length >> 1] ^= 1;
  writeFileSync(path, bytes);
  utimesSync(path, atime, mtime);
}
