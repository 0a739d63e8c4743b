// A server ignores a field that it does not know, and its raw values show no cut. So only its draws can tell.
import { LogitLevels } from "../../math/distribution.ts";
import type { CutKey } from "../../trace/cuts.ts";
import { activeCuts, keptAt, type Sampler } from "../../trace/sampler.ts";
import type { Step } from "../../trace/trace.ts";
import { COOL, HOT } from "./probe.ts";
import type { Server } from "./server.ts";
import { readSteps, type Speller } from "./traces.ts";

/** Any model is unsure how this goes on, whatever it makes of the user's prompts. */
const OPENING = "Here is a list of unusual words:";
/** A cut that is ignored shows at once, and one on the wrong side of temperature only now and then. */
const [FEW_REQUESTS, MANY_REQUESTS] = [4, 16];
const TOKENS = 8;
const CANDIDATES = 100;
/** A position that was read again has slightly other values than its draw had. */
const MOST_STRAYS = 2;

/** For each cut, a value that leaves only the top token, and one that leaves more or fewer by the cut's order. */
const TRIALS: Partial<Record<CutKey, { strictest: number; middling?: number; looser?: number }>> = {
  top_k: { strictest: 1 },
  top_p: { strictest: 1e-6, middling: 0.5, looser: 0.6 },
  min_p: { strictest: 1, middling: 0.3, looser: 0.27 },
};
/** A head with this much of p places the middling cut within the looser one. */
const LEAST_HEAD_MASS = 0.85;

/** Checks that greedy and every cut among `samplers` take effect, and on the side of temperature that was asked for. */
export async function probeCuts(server: Server, speller: Speller, samplers: Sampler[]): Promise<void> {
  const context = speller.encodeText(OPENING);
  async function check(sampler: Sampler, isStray: (step: Step) => boolean, fault: string, requests = FEW_REQUESTS) {
    let strays = 0;
    for (let seed = 0; seed < requests; seed++) {
      const request = { context, sampler, k: CANDIDATES, maxNewTokens: TOKENS, seed };
      strays += readSteps(await server.complete(request), request, speller).steps.filter(isStray).length;
      if (strays > MOST_STRAYS) throw new Error(`${fault}; ${server.remedies.cuts}`);
    }
  }

  const isBelowTop = ({ depth }: Step) => depth !== 0;
  if (samplers.some(({ temperature }) => temperature === 0)) {
    await check({ temperature: 0 }, isBelowTop, "its draws at T = 0 are not greedy");
  }
  const used = samplers.flatMap((sampler) => activeCuts(sampler).map((cut) => ({ ...cut, order: sampler.order })));
  for (const { key, name, order } of new Map(used.map((cut) => [`${cut.key} ${cut.order}`, cut])).values()) {
    const { strictest, middling, looser } = TRIALS[key] ?? {};
    await check({ temperature: HOT, [key]: strictest, order }, isBelowTop, `it ignores ${name}`);
    if (!middling) continue;
    // At this temperature, the other order would keep more.
    const temperature = order === "before" ? HOT : COOL;
    const isPastCut = (step: Step) => {
      const kept = keptAt(step, { temperature, [key]: looser, order }, new LogitLevels());
      return (step.headMass ?? 0) >= LEAST_HEAD_MASS && (step.depth ?? 0) > step.head[kept - 1];
    };
    const fault = `it does not apply ${name} ${order} temperature`;
    await check({ temperature, [key]: middling, order }, isPastCut, fault, MANY_REQUESTS);
  }
}
