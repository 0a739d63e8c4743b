import type { LanguageModel, Row } from "./language-model.ts";

/** A prompt's tokens, and those that have been written after it. */
export interface Sequence {
  context: readonly number[];
  tokens: readonly number[];
}

interface Entry {
  context: readonly number[];
  row: Row;
  /** Those after the row's last token. */
  logits: Float32Array;
}

const sameTokens = (a: readonly number[], b: readonly number[]) =>
  a === b || (a.length === b.length && a.every((id, i) => id === b[i]));

const writtenLength = ({ row, context }: Entry) => row.tokens.length - context.length;

/** How many of a sequence's written tokens an entry holds, or −1 if it has another context. */
function sharedLength(entry: Entry, { context, tokens }: Sequence): number {
  if (!sameTokens(entry.context, context)) return -1;
  const firstOther = tokens.findIndex((id, i) => id !== entry.row.tokens[context.length + i]);
  return firstOther < 0 ? tokens.length : firstOther;
}

/**
 * The model's cache, for a caller that only names sequences, so that a step, a pause, a branch and a new run are all the
 * same request. Tokens that are read together round differently from tokens read one by one. So a context is always read
 * whole and what follows always one by one, and a sequence has the same logits whatever was asked for before.
 */
export class SequenceCache {
  /** The latest first. */
  private entries: Entry[] = [];
  private lastContext?: Entry;

  /** Up to `spares` sequences are kept after they were last asked for, since a branch may start from them. */
  constructor(
    private readonly model: LanguageModel,
    private readonly spares = 0,
  ) {}

  /** The logits after each sequence. Those that have grown run as one batch. */
  async logitsAfter(sequences: readonly Sequence[]): Promise<Float32Array[]> {
    const { model } = this;
    const unused = new Set(this.entries);
    const continued = sequences.map((sequence) => {
      const entry = [...unused].find((entry) => sharedLength(entry, sequence) === writtenLength(entry));
      if (entry) unused.delete(entry);
      return entry;
    });
    const used = continued.map((entry, i) => entry ?? this.forkFromNearest(sequences[i]));
    // Spares only slow a new run down.
    const spares = [...unused].slice(0, sequences.some(({ tokens }) => tokens.length > 0) ? this.spares : 0);
    for (const entry of unused) if (!spares.includes(entry)) model.free(entry.row);
    const entries: Entry[] = [];
    for (const [i, entry] of used.entries()) entries.push(entry ?? (await this.startFrom(sequences[i].context)));
    this.entries = [...entries, ...spares];

    for (;;) {
      const feeds = entries.flatMap((entry, i) => {
        const next = sequences[i].tokens[writtenLength(entry)];
        return next === undefined ? [] : [{ entry, row: entry.row, tokens: [next] }];
      });
      if (feeds.length === 0) return entries.map((entry) => entry.logits);
      for (const [i, logits] of (await model.feed(feeds)).entries()) feeds[i].entry.logits = logits;
    }
  }

  clear(): void {
    for (const entry of [...this.entries, this.lastContext]) if (entry) this.model.free(entry.row);
    this.entries = [];
    this.lastContext = undefined;
  }

  /** A copy of the longest start of `sequence` that is held. It stops short of the last token, whose logits are wanted. */
  private forkFromNearest(sequence: Sequence): Entry | undefined {
    const lengths = this.entries.map((entry) => sharedLength(entry, sequence));
    const length = Math.min(Math.max(...lengths), sequence.tokens.length - 1);
    if (length < 0) return undefined;
    const nearest = this.entries[lengths.findIndex((shared) => shared >= length)];
    return { ...nearest, row: this.model.fork(nearest.row, nearest.context.length + length) };
  }

  /** Sequences that follow one another and have the same context share the work of reading it. */
  private async startFrom(context: readonly number[]): Promise<Entry> {
    if (!this.lastContext || !sameTokens(this.lastContext.context, context)) {
      if (this.lastContext) this.model.free(this.lastContext.row);
      const row = this.model.open();
      const [logits] = await this.model.feed([{ row, tokens: context }]);
      this.lastContext = { context, row, logits };
    }
    return { ...this.lastContext, context, row: this.model.fork(this.lastContext.row, context.length) };
  }
}
