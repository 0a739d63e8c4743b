// Before a long run, checks the things that a server can get wrong without a word.
import { isAppend } from "../../math/logits.ts";
import { RequestFailed } from "./client.ts";
import type { Request, Server } from "./server.ts";
import { readSteps, type Speller } from "./traces.ts";

const SAMPLE = "The lighthouse keeper's 1,024 moths—naïve, 夜の蛾—drifted home.\n";
/** The hottest that vLLM takes. */
export const HOT = 2;
export const COOL = 0.5;
/** Between those two, tempered values would differ fourfold. Batching moves raw ones by a few percent. */
const MOST_RATIO = 1.5;
const TAIL_REQUESTS = 48;
const TAIL_TOKENS = 4;
/** A draw from past a head that holds this much of p is one that no usual top-p would have let through. */
const CONFIDENT = 0.96;
/** Every model that was tried leaves the head within a few such positions, at this temperature. */
const ENOUGH_CONFIDENT = 80;

export async function probe(server: Server, speller: Speller, contexts: (readonly number[])[], k: number) {
  const refuse = (fault: string, remedy: keyof Server["remedies"]) => new Error(`${fault}; ${server.remedies[remedy]}`);
  if (`${await server.tokenize(SAMPLE)}` !== `${speller.encodeText(SAMPLE)}`) {
    throw new Error(`its model, ${server.model}, has another tokenizer than --model`);
  }

  const size = Math.min(k, speller.size);
  async function steps(change: Partial<Request>) {
    const request = { context: contexts[0], sampler: { temperature: HOT }, k, maxNewTokens: 1, seed: 0, ...change };
    const reply = await server.complete(request).catch((error) => {
      const isAboutK = error instanceof RequestFailed && /logprobs/i.test(error.message);
      throw isAboutK ? refuse(`it does not give ${k} candidates (${error.message})`, "candidates") : error;
    });
    const [top = []] = reply.positions.map((position) => position.top);
    if (top.length < size) throw refuse(`it gives ${top.length} candidates, not ${k}`, "candidates");
    if (top.some(({ value }) => value === null)) throw refuse("its values are masked, not raw", "raw");
    return readSteps(reply, request, speller).steps;
  }

  const spreadAt = async (temperature: number) => (await steps({ sampler: { temperature } }))[0].head[size - 1];
  const [cool, hot] = [await spreadAt(COOL), await spreadAt(HOT)];
  if (cool > MOST_RATIO * hot) throw refuse("its values come after temperature, not raw", "raw");

  if (speller.size <= k) return;
  let [appends, confident] = [0, 0];
  for (let seed = 0; seed < TAIL_REQUESTS; seed++) {
    for (const step of await steps({ context: contexts[seed % contexts.length], maxNewTokens: TAIL_TOKENS, seed })) {
      const isConfident = (step.headMass ?? 1) >= CONFIDENT;
      if (isAppend(step) && isConfident) return;
      appends += Number(isAppend(step));
      confident += Number(isConfident);
    }
  }
  if (appends === 0 || confident >= ENOUGH_CONFIDENT) {
    throw refuse(`its draws at T = ${HOT} do not reach the tail, so they are truncated`, "tail");
  }
}
