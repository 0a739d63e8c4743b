// How a capture is spread over the machine's cores and memory.
import { availableParallelism, freemem, totalmem } from "node:os";
import { max, sum } from "d3-array";
import { type ModelCard, weightBytes } from "../models/card.ts";
import { cacheBytes } from "../models/runtime/page-pool.ts";
import type { Job } from "./source.ts";

/** Past this the products are as fast as they get, and a kill only loses more traces in flight. */
const MOST_ROWS = 48;
/** In a smaller batch, reading the weights takes longer than multiplying by them. */
const LEAST_ROWS = 16;
/** The rest is left for activations, and for everything else on the machine. */
const MEMORY_SHARE = 0.8;
/** The runtime repacks the weights, and keeps the files mapped while it does. */
const WEIGHT_COPIES = 1.5;
/** What each of several engines must have to do: enough tokens to repay its start, and enough prompts to end with the others. */
const SHARE_OF_WORK = { tokens: 2000, prompts: 4 };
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

/**
 * A small model spends a third of each step on small operators and on drawing, which use one core while the others wait.
 * Several engines keep all cores busy. `wanted` is the number of rows in all of them together, if the user chose it.
 */
export function planBatches(
  card: ModelCard,
  jobs: Pick<Job, "context" | "maxNewTokens">[],
  wanted?: number,
  { cores = availableParallelism(), memory = memoryAtHand() } = {},
): Batches {
  const positions = max(jobs, ({ context, maxNewTokens }) => context.length + maxNewTokens) ?? 0;
  function countRows(engines: number): number {
    const room = (MEMORY_SHARE * memory) / engines - WEIGHT_COPIES * weightBytes(card);
    const most = Math.max(LEAST_ROWS, Math.ceil(MOST_ROWS / engines));
    const fitting = Math.max(1, Math.min(most, Math.floor(room / cacheBytes(card, positions))));
    return Math.min(Math.ceil(jobs.length / engines), wanted ? Math.floor(wanted / engines) : fitting);
  }
  const mostEngines = Math.min(
    cores,
    MOST_WEIGHT_BYTES / weightBytes(card),
    sum(jobs, ({ maxNewTokens }) => maxNewTokens) / SHARE_OF_WORK.tokens,
    new Set(jobs.map(({ context }) => context)).size / SHARE_OF_WORK.prompts,
  );
  let engines = Math.max(1, Math.floor(mostEngines));
  while (engines > 1 && (cores % engines > 0 || countRows(engines) < LEAST_ROWS)) engines--;
  return { engines, threads: cores / engines, rows: countRows(engines), positions };
}
