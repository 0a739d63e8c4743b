// How a capture or a scoring is spread over the machine's cores and memory.
import { availableParallelism, freemem, totalmem } from "node:os";
import { max, sum } from "d3-array";
import { type ModelCard, weightBytes } from "../models/card.ts";
import { cacheBytes } from "../models/runtime/page-pool.ts";
import type { TextJob } from "./score-texts.ts";
import type { Job } from "./source.ts";

/** Past this the products are as fast as they get, and a kill only loses more traces in flight. */
const MOST_ROWS = 48;
/** In a smaller batch, reading the weights takes longer than multiplying by them. */
const LEAST_ROWS = 16;
/** The rest is left for activations, and for everything else on the machine. */
const MEMORY_SHARE = 0.8;
/** The runtime repacks the weights, and keeps the files mapped while it does. */
const WEIGHT_COPIES = 1.5;
/** What each of several engines must have to do: enough tokens to repay its start, and enough shares to end with the others. */
const LEAST_WORK = { tokens: 2000, shares: 4 };
/** For the weights of all engines. A large model's time goes to its products, which one engine spreads well enough. */
const MOST_WEIGHT_BYTES = 2e9;

/** Free memory, or what is left of a container's limit if that is less. */
function memoryAtHand(): number {
  const limit = process.constrainedMemory() || Number.POSITIVE_INFINITY;
  // macOS counts its file cache as used, though it gives it up on demand.
  const free = process.platform === "darwin" ? Math.max(freemem(), totalmem() / 2) : freemem();
  return Math.min(free, limit - process.memoryUsage.rss());
}

export interface Batches {
  /** Copies of the model, each with a batch of its own. */
  engines: number;
  /** Of each engine. */
  threads: number;
  rows: number;
  /** Of the longest row. */
  positions: number;
}

/** How many rows of so many `positions` fit beside the weights in `memory`. */
const countFittingRows = (card: ModelCard, positions: number, memory: number) =>
  Math.floor((MEMORY_SHARE * memory - WEIGHT_COPIES * weightBytes(card)) / cacheBytes(card, positions));

/**
 * A small model spends a third of its time on small operators and on recording steps, which use one core while the others
 * wait. Several engines keep all cores busy. This is the most that the work repays, and that `haveRoom` allows.
 */
function countEngines(card: ModelCard, work: typeof LEAST_WORK, cores: number, haveRoom: (engines: number) => boolean) {
  const most = Math.min(
    cores,
    MOST_WEIGHT_BYTES / weightBytes(card),
    work.tokens / LEAST_WORK.tokens,
    work.shares / LEAST_WORK.shares,
  );
  let engines = Math.max(1, Math.floor(most));
  while (engines > 1 && (cores % engines > 0 || !haveRoom(engines))) engines--;
  return engines;
}

/** For a capture. `wanted` is the number of rows in all engines together, if the user chose it. */
export function planBatches(
  card: ModelCard,
  jobs: Pick<Job, "context" | "maxNewTokens">[],
  wanted?: number,
  { cores = availableParallelism(), memory = memoryAtHand() } = {},
): Batches {
  const positions = max(jobs, ({ context, maxNewTokens }) => context.length + maxNewTokens) ?? 0;
  function countRows(engines: number): number {
    const most = Math.max(LEAST_ROWS, Math.ceil(MOST_ROWS / engines));
    const fitting = Math.max(1, Math.min(most, countFittingRows(card, positions, memory / engines)));
    return Math.min(Math.ceil(jobs.length / engines), wanted ? Math.floor(wanted / engines) : fitting);
  }
  const tokens = sum(jobs, ({ maxNewTokens }) => maxNewTokens);
  const shares = new Set(jobs.map(({ context }) => context)).size;
  const engines = countEngines(card, { tokens, shares }, cores, (engines) => countRows(engines) >= LEAST_ROWS);
  return { engines, threads: cores / engines, rows: countRows(engines), positions };
}

/** For a scoring. An engine reads many tokens of a text together, so it needs only one row. */
export function planScoring(
  card: ModelCard,
  jobs: Pick<TextJob, "context" | "tokens">[],
  { cores = availableParallelism(), memory = memoryAtHand() } = {},
): Batches {
  const positions = max(jobs, ({ context, tokens }) => context.length + tokens.length) ?? 0;
  const work = { tokens: sum(jobs, ({ tokens }) => tokens.length), shares: jobs.length };
  const engines = countEngines(card, work, cores, (engines) => countFittingRows(card, positions, memory / engines) > 0);
  return { engines, threads: cores / engines, rows: 1, positions };
}
