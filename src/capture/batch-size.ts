import { freemem, totalmem } from "node:os";
import { type ModelCard, weightBytes } from "../models/card.ts";
import { cacheBytes } from "../models/runtime/page-pool.ts";

/** Past this the products are as fast as they get, and a kill only loses more traces in flight. */
const MOST_ROWS = 48;
/** The rest is left for activations, and for everything else on the machine. */
const MEMORY_SHARE = 0.8;
/** The runtime repacks the weights, and keeps the files mapped while it does. */
const WEIGHT_COPIES = 1.5;

/** Free memory, or what is left of a container's limit if that is less. */
function memoryAtHand(): number {
  const limit = process.constrainedMemory() || Number.POSITIVE_INFINITY;
  // macOS counts its file cache as used, though it gives it up on demand.
  const free = process.platform === "darwin" ? Math.max(freemem(), totalmem() / 2) : freemem();
  return Math.min(free, limit - process.memoryUsage.rss());
}

/** How many rows of `positions` fit beside the weights, which are not loaded yet. */
export function batchSizeFor(card: ModelCard, positions: number, memory = memoryAtHand()): number {
  const rows = Math.floor((MEMORY_SHARE * memory - WEIGHT_COPIES * weightBytes(card)) / cacheBytes(card, positions));
  return Math.max(1, Math.min(MOST_ROWS, rows));
}
