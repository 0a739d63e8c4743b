import type { Reply } from "../../importers/services/reply.ts";
import { buildSteps, SyntheticIds } from "../../importers/services/steps.ts";
import { readTraceJson } from "../../importers/trace-jsonl/read.ts";
import { randomStream } from "../../math/random.ts";
import { headSizeFor, type Trace } from "../../trace/trace.ts";
import { errorMessage } from "../../util/errors.ts";
import { RequestFailed } from "./client.ts";
import type { Request, Server } from "./server.ts";

/** The model's tokenizer. Servers' own spellings lose parts of characters. */
export interface Speller {
  size: number;
  encodeText(text: string): number[];
  spellToken(id: number): Uint8Array;
}

/** A reply as steps, read as an import would read it. One that falls short in any way is refused. */
export function readSteps(reply: Reply, request: Request, speller: Speller): Pick<Trace, "steps" | "missing" | "end"> {
  const {
    sampler: { temperature },
    k,
    maxNewTokens,
  } = request;
  const spellToken = (id: number) => speller.spellToken(id);
  try {
    if (reply.positions.some(({ drawn }) => drawn.id === undefined)) throw new Error("its tokens have no ids");
    const { steps, missing } = buildSteps({ ...reply, text: undefined }, true, new SyntheticIds(), spellToken);
    const end = reply.finish === "stop" || reply.finish === "eos" ? "eos" : "length";
    if (missing.positions) throw new Error("a token has no log-probability");
    if (end === "length" && steps.length !== maxNewTokens) throw new Error(`it ended early, for "${reply.finish}"`);
    if (steps.some(({ ids }) => (ids?.length ?? 0) < Math.min(k, speller.size))) throw new Error("too few candidates");
    return readTraceJson({ prompt_id: "-", temperature, k, end, steps }, { vocabulary: new Map(), spellToken }).trace;
  } catch (error) {
    throw new RequestFailed(`a faulty reply: ${errorMessage(error)}`);
  }
}

interface Job extends Omit<Request, "k"> {
  id: string;
}

/** Has the server write one trace. Its seed depends on the study's seed and its own id alone. */
export async function drawTrace(server: Server, speller: Speller, job: Job) {
  // Under 2³¹, since servers take −1, in 32 bits or 64, to mean no seed.
  const seed = Math.floor(randomStream(job.seed, job.id)() * 2 ** 31);
  const request = { ...job, k: headSizeFor(job.sampler.temperature), seed };
  return readSteps(await server.complete(request), request, speller);
}
