import type { LanguageModel, Row } from "./language-model.ts";

interface Held {
  row: Row;
  /** Those after the row's last token. */
  logits: Float32Array;
}

function sharedLength(a: readonly number[], b: readonly number[]): number {
  let length = 0;
  while (length < a.length && a[length] === b[length]) length++;
  return length;
}

/**
 * The model's cache, for a caller that only names token sequences. A sequence goes on from the longest start that it
 * shares with one of the last call, so a step, a pause, a branch and a new run are all the same request.
 */
export class Lanes {
  private held: Held[] = [];

  constructor(private readonly model: LanguageModel) {}

  /** The logits after each sequence. Those that have grown by one token run as one batch. */
  async logitsAfter(sequences: number[][]): Promise<Float32Array[]> {
    const { model } = this;
    const spare = new Set(this.held);
    const lanes: Held[] = [];
    const feeds: { lane: Held; row: Row; tokens: number[] }[] = [];
    const newcomers: number[] = [];

    for (const [i, tokens] of sequences.entries()) {
      const lane = [...spare].find(({ row }) => {
        const { length } = row.tokens;
        return length >= tokens.length - 1 && sharedLength(row.tokens, tokens) === length;
      });
      if (!lane) {
        newcomers.push(i);
        continue;
      }
      spare.delete(lane);
      lanes[i] = lane;
      if (lane.row.tokens.length < tokens.length) feeds.push({ lane, row: lane.row, tokens: tokens.slice(-1) });
    }

    // Equal newcomers, such as the lanes of a new prompt, are read once. Each takes a fork, to run as one batch later.
    const read = new Map<string, Held>();
    for (const i of newcomers) {
      const tokens = sequences[i];
      const source = read.get(`${tokens}`) ?? (await this.read(tokens));
      read.set(`${tokens}`, source);
      spare.add(source);
      lanes[i] = { row: model.fork(source.row, tokens.length), logits: source.logits };
    }
    for (const { row } of spare) model.free(row);
    this.held = lanes;

    for (const [i, logits] of (await model.feed(feeds)).entries()) feeds[i].lane.logits = logits;
    return lanes.map((lane) => lane.logits);
  }

  private async read(tokens: number[]): Promise<Held> {
    let nearest: { row?: Row; length: number } = { length: 0 };
    for (const { row } of this.held) {
      const length = Math.min(tokens.length - 1, sharedLength(row.tokens, tokens));
      if (length > nearest.length) nearest = { row, length };
    }
    const row = nearest.row ? this.model.fork(nearest.row, nearest.length) : this.model.open();
    const [logits] = await this.model.feed([{ row, tokens: tokens.slice(nearest.length) }]);
    return { row, logits };
  }
}
