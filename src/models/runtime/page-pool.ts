import type { ModelFacts } from "../card.ts";
import type { Row } from "./language-model.ts";

/** Positions in a page. A row wastes half a page on average, and each page costs a small matrix product a head. */
export const PAGE_SIZE = 32;

export interface PagedRow extends Row {
  pages: number[];
}

/** The bytes of cache that a row of `positions` takes. */
export function cacheBytes(card: ModelFacts, positions: number): number {
  return Math.ceil(positions / PAGE_SIZE) * PAGE_SIZE * card.layers * 2 * card.key_heads * card.head_size * 4;
}

/**
 * The keys and values of all rows, in pages of [key heads, PAGE_SIZE, head size]. The pages in use are always the
 * first ones, so the graph reads no others. Page 0 belongs to nobody and stays zero: it pads short rows.
 */
export class PagePool {
  /** Each layer's keys, then its values. */
  planes: Float32Array[];
  readonly pageFloats: number;
  private readonly owners: (PagedRow | undefined)[] = [undefined];

  /** Untouched memory costs nothing, so a generous `reservedPages` only saves growing later. */
  constructor(
    private readonly card: ModelFacts,
    reservedPages: number,
  ) {
    this.pageFloats = card.key_heads * PAGE_SIZE * card.head_size;
    this.planes = Array.from(
      { length: 2 * card.layers },
      () => new Float32Array((1 + reservedPages) * this.pageFloats),
    );
  }

  get size(): number {
    return this.owners.length;
  }

  /** Gives `row` one more page, as a copy of page `from`. Without one it holds stale numbers, which the mask hides. */
  extend(row: PagedRow, from?: number): void {
    const page = this.owners.push(row) - 1;
    if (this.size * this.pageFloats > this.planes[0].length) {
      this.planes = this.planes.map((plane) => {
        const larger = new Float32Array(2 * plane.length);
        larger.set(plane);
        return larger;
      });
    }
    if (from !== undefined) this.copy(from, page);
    row.pages.push(page);
  }

  /** Frees a row's pages, and moves the last pages of the pool into the holes. */
  release(row: PagedRow): void {
    for (const hole of row.pages.splice(0).sort((a, b) => b - a)) {
      const mover = this.owners.pop();
      const last = this.owners.length;
      if (!mover || hole === last) continue;
      this.copy(last, hole);
      this.owners[hole] = mover;
      mover.pages[mover.pages.indexOf(last)] = hole;
    }
  }

  /** Stores `count` new positions after the row's tokens. Each of `fresh` is a plane's [rows, key heads, count, head size]. */
  append(row: PagedRow, fresh: Float32Array[], index: number, count: number): void {
    const { key_heads: heads, head_size: size } = this.card;
    const start = row.tokens.length;
    while (row.pages.length * PAGE_SIZE < start + count) this.extend(row);
    for (let p = 0; p < fresh.length; p++) {
      const plane = this.planes[p];
      const source = fresh[p];
      for (let t = 0; t < count; t++) {
        const position = start + t;
        const base = row.pages[Math.floor(position / PAGE_SIZE)] * this.pageFloats + (position % PAGE_SIZE) * size;
        for (let head = 0; head < heads; head++) {
          const from = ((index * heads + head) * count + t) * size;
          const to = base + head * PAGE_SIZE * size;
          for (let i = 0; i < size; i++) plane[to + i] = source[from + i];
        }
      }
    }
  }

  private copy(from: number, to: number): void {
    const floats = this.pageFloats;
    for (const plane of this.planes) plane.copyWithin(to * floats, from * floats, (from + 1) * floats);
  }
}
