import type { LanguageModel, Row } from "./language-model.ts";

interface Held {
  row: Row;
  /** Those after the row's last token. */
  logits: Float32Array;
}

/**
 * The model's cache, for a caller that only names token sequences, so that a step, a pause, a branch and a new run are
 * all the same request. A sequence that does not go on from the last call is read whole: reusing the start of another
 * would round differently, and make a run depend on the one before.
 */
export class SequenceCache {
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
      const lane = [...spare].find(
        ({ row }) => row.tokens.length >= tokens.length - 1 && row.tokens.every((id, at) => id === tokens[at]),
      );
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
    const row = this.model.open();
    const [logits] = await this.model.feed([{ row, tokens }]);
    return { row, logits };
  }
}
