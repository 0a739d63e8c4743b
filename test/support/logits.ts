export function splitPositions(logits: Float32Array, positions: number): Float32Array[] {
  const width = logits.length / positions;
  return Array.from({ length: positions }, (_, i) => logits.subarray(i * width, (i + 1) * width));
}

/** The logits after each of `ids`, which are read at once. */
export async function readAlone(model, ids: number[]): Promise<Float32Array[]> {
  const row = model.open();
  const [all] = await model.feed([{ row, tokens: ids }], "all");
  model.free(row);
  return splitPositions(all, ids.length);
}

/** The logits after the first `lengths` of `ids`. The rows take their last token from the cache, in one feed. */
export async function readInBatch(model, ids: number[], lengths: number[]): Promise<Float32Array[]> {
  const whole = model.open();
  await model.feed([{ row: whole, tokens: ids.slice(0, Math.max(...lengths) - 1) }]);
  const feeds = lengths.map((length) => ({ row: model.fork(whole, length - 1), tokens: [ids[length - 1]] }));
  const logits = await model.feed(feeds);
  for (const row of [whole, ...feeds.map(({ row }) => row)]) model.free(row);
  return logits;
}
