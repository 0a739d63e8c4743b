import type { Sampler } from "../../trace/sampler.ts";
import { PAPER_TEMPERATURES, type Step } from "../../trace/trace.ts";
import type { LiveModel } from "./live-model.ts";

const PROMPT = "Describe the last lighthouse on a planet with no sea.";
/** These read the prompt, and on a GPU compile its programs. */
const WARM_UP_TURNS = 3;
const MOST_TURNS = 60;

type Writer = Pick<LiveModel, "next">;

/** Live's usual run, with nothing drawn: a lane for each of the paper's temperatures, a turn at a time. */
export async function* writeThreeLanes(model: Writer, prompt: string, length: number, seed: number) {
  let lanes = PAPER_TEMPERATURES.map((temperature) => ({
    tokens: [] as number[],
    sampler: { temperature },
    seed,
    stream: `@${temperature}`,
  }));
  for (let turn = 0; turn < length && lanes.length > 0; turn++) {
    const { written } = await model.next(prompt, length, lanes);
    for (const [i, { step }] of written.entries()) lanes[i].tokens.push(step.id);
    yield written.map(({ step }, i): [Step, Sampler] => [step, lanes[i].sampler]);
    lanes = lanes.filter((_, i) => !written[i].isEnd);
  }
}

/** Times that run, until `isOver` says so of the milliseconds that have been counted. */
export async function measureSpeed(model: Writer, isOver: (ms: number) => boolean, now = () => performance.now()) {
  let [turns, tokens, start] = [0, 0, now()];
  for await (const steps of writeThreeLanes(model, PROMPT, WARM_UP_TURNS + MOST_TURNS, 0)) {
    if (++turns <= WARM_UP_TURNS) start = now();
    else tokens += steps.length;
    if (isOver(now() - start)) break;
  }
  return { tokens, tokensPerSecond: (1000 * tokens) / (now() - start) || 0 };
}
