import { Tensor } from "@huggingface/transformers";
import type { ModelFacts } from "../card.ts";
import {
  type Feed,
  type Forward,
  feedInBatches,
  int64,
  type LanguageModel,
  type Row,
  runBatch,
} from "./language-model.ts";
import { PAGE_SIZE, type PagedRow, PagePool } from "./page-pool.ts";

const MASKED = -1e30;

/** The back end for a CPU. It drives `pagedAttention` of `convert/attention.ts`, and keeps the cache itself. */
export class PagedModel implements LanguageModel {
  private readonly pool: PagePool;
  private readonly planeNames: string[];

  constructor(
    private readonly forward: Forward,
    private readonly card: ModelFacts,
    reservedPages = 0,
  ) {
    this.pool = new PagePool(card, reservedPages);
    this.planeNames = this.pool.planes.map((_, i) => `${i >> 1}.${i & 1 ? "value" : "key"}`);
  }

  open(): PagedRow {
    return { tokens: [], pages: [] };
  }

  fork(row: Row, length: number): Row {
    const copy = { tokens: row.tokens.slice(0, length), pages: [] };
    for (const page of (row as PagedRow).pages.slice(0, Math.ceil(length / PAGE_SIZE))) this.pool.extend(copy, page);
    return copy;
  }

  free(row: Row): void {
    this.pool.release(row as PagedRow);
  }

  feed(feeds: readonly Feed[], keep: "last" | "all" = "last"): Promise<Float32Array[]> {
    const anyLength = () => true;
    return feedInBatches(feeds, anyLength, async (batch, tokens) => {
      const [rows, count] = [batch as PagedRow[], tokens[0].length];
      const wanted = keep === "last" ? 1 : count;
      const { outputs, logits } = await runBatch(this.forward, tokens, wanted, this.inputs(rows, count));
      const fresh = this.planeNames.map((name) => outputs[`new.${name}`].data as Float32Array);
      for (const [i, row] of rows.entries()) this.pool.append(row, fresh, i, count);
      return logits;
    });
  }

  private inputs(rows: PagedRow[], count: number): Record<string, Tensor> {
    const { key_heads: keyHeads, head_size: headSize } = this.card;
    const group = this.card.heads / keyHeads;
    const queries = count * group;
    const lanes = keyHeads * queries;
    // Pages past these rows' last are left out, so a new prompt reads none of the others' cache.
    const pages = 1 + Math.max(0, ...rows.flatMap((row) => row.pages));
    const longest = Math.max(1, ...rows.map((row) => row.pages.length));
    // The runtime sums pages in fours, and three left over in another order. A row must not feel its neighbours' length.
    const rowPages = longest + Number(longest % 4 === 3);
    const width = count + rowPages * PAGE_SIZE;

    const owners = new Int32Array(pages);
    const table = new Int32Array(rows.length * rowPages);
    const toRows = new Int32Array(rows.length * lanes * rowPages);
    const toPages = new Int32Array(pages * lanes);
    const mask = new Float32Array(rows.length * queries * width).fill(MASKED);
    rows.forEach((row, r) => {
      row.pages.forEach((page, slot) => {
        owners[page] = r;
        table[r * rowPages + slot] = page;
        for (let lane = 0; lane < lanes; lane++) {
          const inRows = (r * lanes + lane) * rowPages + slot;
          toRows[inRows] = page * lanes + lane;
          toPages[page * lanes + lane] = inRows;
        }
      });
      for (let query = 0; query < queries; query++) {
        const start = (r * queries + query) * width;
        mask.fill(0, start, start + Math.floor(query / group) + 1);
        mask.fill(0, start + count, start + count + row.tokens.length);
      }
    });

    const positions = rows.flatMap((row) => Array.from({ length: count }, (_, t) => row.tokens.length + t));
    const inputs: Record<string, Tensor> = {
      position_ids: int64(positions, [rows.length, count]),
      page_owners: new Tensor("int32", owners, [pages]),
      page_table: new Tensor("int32", table, [rows.length, rowPages]),
      page_ones: new Tensor("float32", new Float32Array(rowPages).fill(1), [1, rowPages]),
      scores_to_rows: new Tensor("int32", toRows, [rows.length, keyHeads, queries, rowPages]),
      scores_to_pages: new Tensor("int32", toPages, [pages, keyHeads, queries]),
      score_mask: new Tensor("float32", mask, [rows.length, 1, queries, width]),
      score_widths: int64([count, width - count], [2]),
      page_rows_shape: int64([-1, PAGE_SIZE], [2]),
    };
    this.pool.planes.forEach((plane, i) => {
      const used = plane.subarray(0, pages * this.pool.pageFloats);
      inputs[`pages.${this.planeNames[i]}`] = new Tensor("float32", used, [pages, keyHeads, PAGE_SIZE, headSize]);
    });
    return inputs;
  }
}
