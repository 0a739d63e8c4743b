import { existsSync, readFileSync, statSync } from "node:fs";
import { appendFile, rm, writeFile } from "node:fs/promises";
import type { PartialFile } from "../../util/download.ts";

/** A download on disk. Its version is noted beside it, so that another process can go on with it. */
export class DiskFile implements PartialFile {
  size: number;
  version?: string;
  private readonly versionPath: string;

  constructor(readonly path: string) {
    this.versionPath = `${path}.version`;
    this.size = statSync(path, { throwIfNoEntry: false })?.size ?? 0;
    if (existsSync(this.versionPath)) this.version = readFileSync(this.versionPath, "utf8");
  }

  async restart(version?: string): Promise<void> {
    await this.remove();
    await writeFile(this.path, "");
    if (version) await writeFile(this.versionPath, version);
    this.version = version;
  }

  async append(chunk: Uint8Array): Promise<void> {
    await appendFile(this.path, chunk);
    this.size += chunk.length;
  }

  async remove(): Promise<void> {
    for (const path of [this.path, this.versionPath]) await rm(path, { force: true });
    this.size = 0;
    this.version = undefined;
  }
}
