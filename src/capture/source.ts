import type { Dtype } from "../models/card.ts";
import type { Device } from "../models/runtime/engine.ts";
import type { Tokenizer } from "../models/runtime/tokenizer.ts";
import type { Failure } from "../study/manifest.ts";
import type { Provenance } from "../trace/provenance.ts";
import { spellText } from "../trace/text.ts";
import { headSizeFor, type Prompt, type Step, type Trace } from "../trace/trace.ts";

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

/** One trace to write. */
export interface Job {
  id: string;
  /** The prompt's tokens. */
  context: readonly number[];
  temperature: number;
  maxNewTokens: number;
  seed: number;
  /** See `TokenRequest`. */
  stream: string;
}

export type CaptureJob = Job & { prompt: Prompt };

export function buildTrace(job: CaptureJob, steps: Step[], provenance: Provenance, end?: string): Trace {
  const { id, prompt, temperature } = job;
  const [k, text] = [headSizeFor(temperature), spellText({ steps, end })];
  return { id, promptId: prompt.id, temperature, k, origin: "sampled", end, text, provenance, steps };
}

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
