import { greatest } from "d3-array";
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
  /** The logits after the context that was read last. */
  private lastRead?: Pick<Entry, "context" | "logits">;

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
    const used = continued.map((entry, i) => entry ?? this.forkFromNearest(sequences[i], this.entries));
    // Spares only slow a new run down.
    const spares = [...unused].slice(0, sequences.some(({ tokens }) => tokens.length > 0) ? this.spares : 0);
    for (const entry of unused) if (!spares.includes(entry)) model.free(entry.row);
    const entries: Entry[] = [];
    for (const [i, entry] of used.entries()) {
      entries.push(entry ?? this.forkFromNearest(sequences[i], entries) ?? (await this.read(sequences[i].context)));
    }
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
    for (const { row } of this.entries.splice(0)) this.model.free(row);
  }

  /** A copy of the longest start of `sequence` that is held. It stops short of the last token, whose logits are wanted. */
  private forkFromNearest(sequence: Sequence, held: Entry[]): Entry | undefined {
    const { context, tokens } = sequence;
    const nearest = greatest(held, (entry) => sharedLength(entry, sequence));
    const shared = nearest ? sharedLength(nearest, sequence) : -1;
    const { lastRead } = this;
    const source = tokens.length > 0 ? nearest : lastRead && sameTokens(lastRead.context, context) && lastRead;
    if (!nearest || shared < 0 || !source) return undefined;
    const length = context.length + Math.max(0, Math.min(shared, tokens.length - 1));
    return { context, row: this.model.fork(nearest.row, length), logits: source.logits };
  }

  private async read(context: readonly number[]): Promise<Entry> {
    const row = this.model.open();
    const [logits] = await this.model.feed([{ row, tokens: context }]);
    this.lastRead = { context, logits };
    return { context, row, logits };
  }
}
