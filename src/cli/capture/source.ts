import type { Dtype } from "../../core/model-card.ts";
import type { Prompt, Provenance, Trace } from "../../core/trace.ts";
import type { Job } from "../../engine/decode.ts";
import type { Device } from "../../engine/engine.ts";
import type { Tokenizer } from "../../engine/tokenizer.ts";
import type { Failure } from "../../study/manifest.ts";

export interface CaptureOptions {
  model: string;
  prompts: string;
  out: string;
  temperatures: number[];
  maxNewTokens: number;
  seed: number;
  limit?: number;
  dtype?: Dtype;
  device: Device;
  batchSize?: number;
  server?: string;
  keyEnv?: string;
  concurrency?: number;
  retries: number;
}

export type CaptureJob = Job & { prompt: Prompt };

/** What has happened since the last turn. */
export interface Turn {
  tokens: number;
  /** The traces that are partly written, and counted among `tokens`. */
  inFlight: number;
  ended: { prompt: Prompt; trace: Trace }[];
  failed?: Failure[];
}

/** Where traces come from: a model in this process, or a server. */
export interface Source {
  tokenizer: Tokenizer;
  contextLength: number;
  provenance: Provenance;
  /** Does all that may fail before the first trace, so that nothing has been written by then. */
  start(jobs: CaptureJob[]): Promise<AsyncIterable<Turn>>;
}
