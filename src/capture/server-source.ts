import { setTimeout as sleep } from "node:timers/promises";
import { widenCutsToDrawn } from "../importers/services/traces.ts";
import { tokenizerFiles } from "../models/node/tokenizer-files.ts";
import { Tokenizer } from "../models/runtime/tokenizer.ts";
import { withoutPath } from "../trace/provenance.ts";
import { findCutNeedingTail, type Sampler } from "../trace/sampler.ts";
import { printSampler } from "../trace/sampler-spec.ts";
import { headSizeFor } from "../trace/trace.ts";
import { addErrorContext, withErrorContext } from "../util/errors.ts";
import { shortHash } from "../util/hash.ts";
import { keyFrom } from "../util/node/api-key.ts";
import { connect, RequestFailed } from "./servers/client.ts";
import { findServer } from "./servers/find-server.ts";
import { probe } from "./servers/probe.ts";
import { probeCuts } from "./servers/probe-cuts.ts";
import type { Server } from "./servers/server.ts";
import { drawTrace } from "./servers/traces.ts";
import { buildTrace, type CaptureJob, type CaptureOptions, chooseFraming, type Source, type Turn } from "./source.ts";

/** After this many failures in a row, the fault lies with the server and not with a trace. */
const PATIENCE = 20;
/** With no reply for this long the bar is drawn again, so that its speed shows a server that has stalled. */
const QUIET_MS = 5000;

/** Refuses a sampler that the server would draw with in another way, or whose cut its replies cannot show. */
function checkSampler(server: Server, sampler: Sampler): void {
  const [least, most] = server.temperatures ?? [0, Number.POSITIVE_INFINITY];
  if (sampler.temperature > 0 && (sampler.temperature < least || sampler.temperature > most)) {
    throw new Error(`--temperatures: ${server.name} takes only 0, and those from ${least} to ${most}`);
  }
  const wide = findCutNeedingTail(sampler);
  const fault = wide
    ? `${wide.name} needs the whole vocabulary, and ${server.name} gives only the top candidates`
    : server.findObstacle?.(sampler);
  if (fault) throw new Error(`--sampler ${printSampler(sampler)}: ${fault}; capture it without --server`);
}

export async function serverSource(url: string, options: CaptureOptions): Promise<Source> {
  const { model, seed, maxNewTokens, retries } = options;
  const key = keyFrom(options.keyEnv);
  const ask = withErrorContext("--server", () => connect({ url, key, retries }));
  const files = await tokenizerFiles(model);
  const tokenizer = withErrorContext(model, () => Tokenizer.fromJson(files.tokenizer, files.config));
  const server = await withErrorContext(url, () => findServer(ask, options, tokenizer));
  // Only the server knows what it runs. It tells neither its precision nor its hardware, so those are not recorded.
  const provenance = {
    model: withoutPath(server.model),
    service: server.name,
    ...server.facts,
    // Stands for the chat template, so that a capture is not resumed with another.
    prompt_format: shortHash(`${tokenizer.encodePrompt("Hello")}`, 8),
    seed,
    max_new_tokens: maxNewTokens,
    ...chooseFraming(options),
  };

  /** Gives each trace as soon as it is there, so that a slow one holds up neither the server nor the saving. */
  async function* turns(jobs: CaptureJob[]): AsyncGenerator<Turn> {
    const waiting = jobs.toReversed();
    const running = new Set<Promise<void>>();
    let turn: Required<Turn> = { tokens: 0, inFlight: 0, ended: [], failed: [] };
    let [inARow, fatal]: [number, unknown] = [0, undefined];
    async function run(job: CaptureJob): Promise<void> {
      try {
        const { steps, missing, end } = await drawTrace(server, tokenizer, job);
        const trace = { ...buildTrace(job, steps, provenance, end), missing };
        widenCutsToDrawn(trace);
        turn.ended.push({ prompt: job.prompt, trace });
        turn.tokens += steps.length;
        inARow = 0;
      } catch (error) {
        if (!(error instanceof RequestFailed)) throw error;
        turn.failed.push({ trace: job.id, temperature: job.sampler.temperature, cause: error.message });
        if (++inARow >= PATIENCE) throw new Error(`${PATIENCE} traces in a row failed, the last with ${error.message}`);
      }
    }
    function fill(): void {
      while (!fatal && running.size < (options.concurrency ?? server.concurrency)) {
        const job = waiting.pop();
        if (!job) return;
        const task: Promise<void> = run(job)
          .catch((error) => {
            fatal ??= error;
          })
          .finally(() => running.delete(task));
        running.add(task);
      }
    }
    const hasNews = () => turn.ended.length + turn.failed.length > 0;
    try {
      for (fill(); running.size > 0 || hasNews(); ) {
        if (!hasNews()) await Promise.race([...running, sleep(QUIET_MS, undefined, { ref: false })]);
        fill();
        const news = turn;
        turn = { tokens: 0, inFlight: 0, ended: [], failed: [] };
        yield news;
      }
    } finally {
      waiting.length = 0;
    }
    if (fatal) throw new Error(`${addErrorContext(url, fatal).message}; what was captured is kept, so run this again`);
  }

  async function start(jobs: CaptureJob[]) {
    const samplers = [...new Set(jobs.map((job) => job.sampler))];
    for (const sampler of samplers) checkSampler(server, sampler);
    console.error(`Checking ${server.name}…`);
    const contexts = [...new Set(jobs.map((job) => job.context))];
    const k = headSizeFor(Math.max(...options.temperatures));
    await withErrorContext(url, () => probe(server, tokenizer, contexts, k));
    await withErrorContext(url, () => probeCuts(server, tokenizer, samplers));
    return turns(jobs);
  }

  return { tokenizer, contextLength: server.contextLength ?? Number.POSITIVE_INFINITY, provenance, start };
}
