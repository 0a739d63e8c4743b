import { Tensor } from "@huggingface/transformers";

/** One sequence that a model holds in its cache. */
export interface Row {
  /** Everything fed to it so far. Only the model changes this. */
  readonly tokens: number[];
}

export interface Feed {
  row: Row;
  tokens: readonly number[];
}

/** All that decoding, branching and scoring need of a model. */
export interface LanguageModel {
  /** A new, empty row. */
  open(): Row;
  /**
   * Appends tokens to rows, and returns raw logits for each feed: those after its last token, or with `"all"`, those
   * after each token, end to end. One call at a time.
   */
  feed(feeds: readonly Feed[], keep?: "last" | "all"): Promise<Float32Array[]>;
  /** A new row that holds the first `length` tokens of `row`. */
  fork(row: Row, length: number): Row;
  free(row: Row): void;
}

/** One run of a graph. */
export type Forward = (inputs: Record<string, unknown>) => Promise<Record<string, Tensor>>;

export function int64(values: readonly number[], dims: number[]): Tensor {
  return new Tensor("int64", BigInt64Array.from(values, BigInt), dims);
}

/**
 * Calls `run` on each batch of the feeds, and gives the logits in the feeds' order. A single token joins a batch of such
 * where `canJoin` allows. A longer feed runs alone, so that no row is padded.
 */
export async function feedInBatches(
  feeds: readonly Feed[],
  canJoin: (batch: Feed[], feed: Feed) => boolean,
  run: (rows: Row[], tokens: (readonly number[])[]) => Promise<Float32Array[]>,
): Promise<Float32Array[]> {
  const batches: Feed[][] = [];
  for (const feed of feeds) {
    const batch =
      feed.tokens.length === 1 && batches.find((batch) => batch[0].tokens.length === 1 && canJoin(batch, feed));
    if (batch) batch.push(feed);
    else batches.push([feed]);
  }
  const results: Float32Array[] = [];
  for (const batch of batches) {
    const logits = await run(
      batch.map(({ row }) => row),
      batch.map(({ tokens }) => tokens),
    );
    for (const [i, feed] of batch.entries()) {
      feed.row.tokens.push(...feed.tokens);
      results[feeds.indexOf(feed)] = logits[i];
    }
  }
  return results;
}

/** Runs equally long token lists as one batch, and returns the graph's outputs and the logits at the last `wanted` positions of each list. */
export async function runBatch(
  forward: Forward,
  tokens: (readonly number[])[],
  wanted: number,
  inputs: Record<string, unknown>,
) {
  const outputs = await forward({
    ...inputs,
    input_ids: int64(tokens.flat(), [tokens.length, tokens[0].length]),
    num_logits_to_keep: int64([wanted], []),
  });
  const data = outputs.logits.to("float32").data as Float32Array;
  // A published export may ignore `num_logits_to_keep`, so the number of positions is read from the result.
  const [, positions, vocabulary] = outputs.logits.dims;
  const logits = tokens.map((_, i) =>
    data.subarray(((i + 1) * positions - wanted) * vocabulary, (i + 1) * positions * vocabulary),
  );
  return { outputs, logits };
}
