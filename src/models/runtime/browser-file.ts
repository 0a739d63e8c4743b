import type { PartialFile } from "../../util/download.ts";

/** Chunks are gathered in blobs of this size, which a browser may move to disk. */
const BLOB_BYTES = 1 << 23;
/** A download that is over sooner than this is written only once, whole. */
const SAVE_INTERVAL_MS = 5000;
const VERSION_HEADER = "x-version";

/** A download in a browser. It is saved in pieces as it goes, so that another worker can go on with it. */
export class BrowserFile implements PartialFile {
  size = 0;
  version?: string;
  private blobs: Blob[] = [];
  private chunks: Uint8Array[] = [];
  private gathered = 0;
  private saved = 0;
  private savedAt = performance.now();

  private constructor(
    private readonly url: string,
    private readonly cache?: Cache,
  ) {}

  /** Begins with the pieces that `cache` holds of `url`. */
  static async open(url: string, cache?: Cache): Promise<BrowserFile> {
    const file = new BrowserFile(url, cache);
    for (;;) {
      const piece = await cache?.match(file.nextPieceUrl);
      const version = piece?.headers.get(VERSION_HEADER);
      const blob = await piece?.blob().catch(() => undefined);
      if (!blob?.size || !version || version !== (file.version ?? version)) return file;
      file.blobs.push(blob);
      file.version = version;
      file.size = file.gathered = file.saved = file.size + blob.size;
    }
  }

  async restart(version?: string): Promise<void> {
    await this.discardPieces();
    this.blobs = [];
    this.chunks = [];
    this.size = this.gathered = this.saved = 0;
    this.version = version;
  }

  async append(chunk: Uint8Array): Promise<void> {
    this.chunks.push(chunk);
    this.size += chunk.length;
    if (this.size - this.gathered >= BLOB_BYTES) this.gather();
    if (performance.now() - this.savedAt >= SAVE_INTERVAL_MS) await this.savePiece();
  }

  toBlob(): Blob {
    this.gather();
    return new Blob(this.blobs);
  }

  /** Saves what has arrived since the last piece. Full storage is reported when the whole file is kept. */
  async savePiece(): Promise<void> {
    if (this.version && this.size > this.saved) {
      const piece = this.toBlob().slice(this.saved);
      const headers = { "content-length": `${piece.size}`, [VERSION_HEADER]: this.version };
      await this.cache?.put(this.nextPieceUrl, new Response(piece, { headers })).catch(() => {});
      this.saved = this.size;
    }
    this.savedAt = performance.now();
  }

  async discardPieces(): Promise<void> {
    if (!this.saved) return;
    const pieces = (await this.cache?.keys())?.filter(({ url }) => url.startsWith(`${this.url}?from=`)) ?? [];
    await Promise.all(pieces.map((piece) => this.cache?.delete(piece)));
  }

  private get nextPieceUrl(): string {
    return `${this.url}?from=${this.saved}`;
  }

  private gather(): void {
    this.blobs.push(new Blob(this.chunks as Uint8Array<ArrayBuffer>[]));
    this.chunks = [];
    this.gathered = this.size;
  }
}
