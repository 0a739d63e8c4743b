import { type Dtype, PLAIN_SAMPLING } from "../models/card.ts";
import type { Device } from "../models/runtime/engine.ts";
import type { Tokenizer } from "../models/runtime/tokenizer.ts";
import type { Failure } from "../study/manifest.ts";
import { readFraming } from "../trace/framing.ts";
import type { Provenance } from "../trace/provenance.ts";
import { type Sampler, truncates } from "../trace/sampler.ts";
import { spellText } from "../trace/text.ts";
import { headSizeFor, type Prompt, type Step, type Trace } from "../trace/trace.ts";

/** `--system` and `--raw`. */
export interface FramingOptions {
  system?: string;
  raw?: boolean;
}

export const chooseFraming = ({ system, raw }: FramingOptions) =>
  readFraming({ system_prompt: system, raw_prompt: raw });

export interface CaptureOptions extends FramingOptions {
  model: string;
  prompts: string;
  column?: string;
  out: string;
  temperatures: number[];
  /** The text of each `--sampler`. */
  sampler?: string[];
  samples: number;
  maxNewTokens: number;
  seed: number;
  limit?: number;
  dtype?: Dtype;
  device: Device;
  batchSize?: number;
  server?: string;
  serverModel?: string;
  keyEnv?: string;
  concurrency?: number;
  retries: number;
}

/** One trace to write. */
export interface Job {
  id: string;
  /** The prompt's tokens. */
  context: readonly number[];
  sampler: Sampler;
  maxNewTokens: number;
  seed: number;
  /** See `TokenRequest`. */
  stream: string;
}

/** `contextText` is what the context spells. */
export type CaptureJob = Job & { prompt: Prompt; contextText: string; sample: number };
/** Its stream depends on what the study holds already. */
export type PlannedJob = Omit<CaptureJob, "stream">;

/** A source's provenance, for a trace under `sampler`. One with cuts states them on its first step. */
export function describeDraws(provenance: Provenance, sampler: Sampler): Provenance {
  if (!truncates(sampler)) return { ...provenance, sampling: PLAIN_SAMPLING };
  // A service does not tell where it cut.
  return provenance.service ? { ...provenance, doubts: ["truncated"] } : provenance;
}

export function buildTrace(job: CaptureJob, steps: Step[], source: Provenance, end?: string): Trace {
  const { id, prompt, sampler, sample } = job;
  const { temperature } = sampler;
  return {
    id,
    promptId: prompt.id,
    temperature,
    ...(sample > 0 && { sample }),
    k: headSizeFor(temperature),
    origin: "sampled",
    end,
    context: job.contextText,
    text: spellText({ steps, end }),
    provenance: describeDraws(source, sampler),
    steps: truncates(sampler) ? steps.with(0, { ...steps[0], sampler }) : steps,
  };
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
