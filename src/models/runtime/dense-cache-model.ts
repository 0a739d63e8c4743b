import { DynamicCache, Tensor } from "@huggingface/transformers";
import {
  type Feed,
  type Forward,
  feedInBatches,
  int64,
  type LanguageModel,
  type Row,
  runBatch,
} from "./language-model.ts";

/** From four rows on, WebGPU multiplies with another kernel, which rounds otherwise. A row must not feel its neighbours. */
const MOST_ROWS = 3;

/** What one run of the graph returned: each layer's keys and values, as [rows, key heads, positions, head size]. */
interface Cache {
  tensors: Record<string, Tensor>;
  users: number;
}

/** A row's keys and values are the first `tokens.length` positions of one slot of a cache. */
interface DenseRow extends Row {
  cache?: Cache;
  slot: number;
}

/**
 * The back end for WebGPU and for published exports, whose graph takes and returns its whole cache. Its attention knows
 * only row lengths, so only equally long rows run together. While the same rows go on, their cache stays on the GPU. When
 * rows fork, join or leave, it is fetched once and put together anew.
 */
export class DenseCacheModel implements LanguageModel {
  constructor(private readonly forward: Forward) {}

  open(): DenseRow {
    return { tokens: [], slot: 0 };
  }

  fork(row: Row, length: number): DenseRow {
    const { cache, slot } = length > 0 ? (row as DenseRow) : this.open();
    if (cache) cache.users++;
    return { tokens: row.tokens.slice(0, length), cache, slot };
  }

  free(row: Row): void {
    const { cache } = row as DenseRow;
    (row as DenseRow).cache = undefined;
    if (cache && --cache.users === 0) for (const tensor of Object.values(cache.tensors)) tensor.dispose();
  }

  feed(feeds: readonly Feed[], keep: "last" | "all" = "last"): Promise<Float32Array[]> {
    return feedInBatches(feeds, canJoin, async (rows, tokens) => {
      const length = rows[0].tokens.length + tokens[0].length;
      const past = await stackCaches(rows as DenseRow[]);
      const { outputs, logits } = await runBatch(this.forward, tokens, keep === "last" ? 1 : tokens[0].length, {
        attention_mask: int64(new Array(rows.length * length).fill(1), [rows.length, length]),
        past_key_values: past && new DynamicCache(past),
      });
      const cache = { tensors: renameAsPast(outputs), users: rows.length };
      for (const [slot, row] of rows.entries()) {
        this.free(row);
        Object.assign(row, { cache, slot });
      }
      return logits;
    });
  }
}

const canJoin = (batch: Feed[], { row }: Feed) =>
  batch.length < MOST_ROWS && batch[0].row.tokens.length === row.tokens.length;

function renameAsPast(outputs: Record<string, Tensor>): Record<string, Tensor> {
  const present = Object.entries(outputs).filter(([name]) => name.startsWith("present."));
  return Object.fromEntries(present.map(([name, tensor]) => [name.replace("present", "past_key_values"), tensor]));
}

/** One cache that holds exactly these equally long rows, in order. Empty rows have none. */
async function stackCaches(rows: DenseRow[]): Promise<Record<string, Tensor> | undefined> {
  const caches = rows.flatMap(({ cache }) => (cache ? [cache.tensors] : []));
  if (caches.length === 0) return undefined;
  const { length } = rows[0].tokens;
  const [slots, heads, positions, size] = Object.values(caches[0])[0].dims;
  const isInPlace = rows.every(({ slot }, i) => slot === i && caches[i] === caches[0]);
  if (isInPlace && slots === rows.length && positions === length) return caches[0];

  const sources = [...new Set(caches)].flatMap((tensors) => Object.values(tensors));
  await Promise.all(sources.map((tensor) => tensor.ort_tensor.getData(true)));
  const stack = (name: string) => {
    const { type, data } = caches[0][name];
    // An export may keep its cache in 16-bit floats.
    const stacked = new (data.constructor as Float32ArrayConstructor)(rows.length * heads * length * size);
    rows.forEach(({ slot }, i) => {
      const source = caches[i][name];
      for (let head = 0; head < heads; head++) {
        const start = (slot * heads + head) * source.dims[2] * size;
        stacked.set(
          (source.data as Float32Array).subarray(start, start + length * size),
          (i * heads + head) * length * size,
        );
      }
    });
    return new Tensor(type, stacked, [rows.length, heads, length, size]);
  };
  return Object.fromEntries(Object.keys(caches[0]).map((name) => [name, stack(name)]));
}
