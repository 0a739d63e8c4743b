import { DynamicCache, type Tensor } from "@huggingface/transformers";
import { type Feed, type Forward, int64, type LanguageModel, type Row, runBatch } from "./language-model.ts";

/** Equally long rows that share one batched cache. A row that has left keeps its slot, which is fed a dummy token. */
interface Group {
  slots: (Row | undefined)[];
  cache: Record<string, Tensor>;
}

/**
 * The back end for WebGPU and for published exports, whose graph returns its whole cache. That cache cannot be cut or
 * padded on a GPU, so it is never edited: a row that leaves its group (a fork, a long feed) is read again from its tokens.
 */
export class DenseCacheModel implements LanguageModel {
  private readonly groups = new Map<Row, Group>();

  constructor(private readonly forward: Forward) {}

  open(): Row {
    return { tokens: [] };
  }

  fork(row: Row, length: number): Row {
    return { tokens: row.tokens.slice(0, length) };
  }

  free(row: Row): void {
    const group = this.groups.get(row);
    if (!group) return;
    this.groups.delete(row);
    group.slots[group.slots.indexOf(row)] = undefined;
    if (!group.slots.some(Boolean)) dispose(group.cache);
  }

  async feed(feeds: readonly Feed[], keep: "last" | "all" = "last"): Promise<Float32Array[]> {
    // Rows run together with their group or, lacking one, with the others of their length.
    const batches = new Map<Group | number, Feed[]>();
    for (const feed of feeds) {
      if (feed.tokens.length > 1) this.free(feed.row);
      const key = this.groups.get(feed.row) ?? feed.row.tokens.length + feed.tokens.length;
      batches.set(key, [...(batches.get(key) ?? []), feed]);
    }
    const results: Float32Array[] = [];
    for (const [key, batch] of batches) {
      const fresh = typeof key === "number";
      const group = fresh ? { slots: batch.map((feed) => feed.row), cache: {} } : key;
      const fed = group.slots.map((row) => batch.find((feed) => feed.row === row));
      // A row that sits this step out falls behind its group's cache.
      for (const [slot, row] of group.slots.entries()) if (row && !fed[slot]) this.free(row);

      const tokens = fed.map((feed) => (!feed ? [0] : fresh ? [...feed.row.tokens, ...feed.tokens] : feed.tokens));
      const length = batch[0].row.tokens.length + batch[0].tokens.length;
      const wanted = keep === "last" ? 1 : Math.max(...batch.map((feed) => feed.tokens.length));
      const { outputs, logits } = await runBatch(this.forward, tokens, wanted, {
        attention_mask: int64(new Array(fed.length * length).fill(1), [fed.length, length]),
        past_key_values: fresh ? undefined : new DynamicCache(group.cache),
      });
      dispose(group.cache);
      group.cache = asPast(outputs);
      fed.forEach((feed, slot) => {
        if (!feed) return;
        feed.row.tokens.push(...feed.tokens);
        this.groups.set(feed.row, group);
        results[feeds.indexOf(feed)] = logits[slot].subarray(-feed.tokens.length * outputs.logits.dims[2]);
      });
    }
    return results;
  }
}

function asPast(outputs: Record<string, Tensor>): Record<string, Tensor> {
  const present = Object.entries(outputs).filter(([name]) => name.startsWith("present."));
  return Object.fromEntries(present.map(([name, tensor]) => [name.replace("present", "past_key_values"), tensor]));
}

function dispose(cache: Record<string, Tensor>): void {
  for (const tensor of Object.values(cache)) tensor.dispose();
}
