// "Measure this device": a fixed job on the chosen model, which leaves the run on screen alone.
import { create } from "zustand";
import { modelName } from "../../../trace/model-name.ts";
import { PAPER_TEMPERATURES } from "../../../trace/trace.ts";
import { workerProvenance } from "../model/loaded-model.ts";
import { withModel } from "./task.ts";

const PROMPT = "Describe the last lighthouse on a planet with no sea.";
const MOST_TURNS = 60;
/** A slow device stops early. */
const MOST_MS = 5000;

export const useMeasured = create<{ name?: string; tokens?: number; tokensPerSecond?: number }>(() => ({}));

export function measureDevice(): void {
  useMeasured.setState({}, true);
  withModel({
    status: "measuring",
    retry: measureDevice,
    async work(model, signal) {
      const asks = PAPER_TEMPERATURES.map((temperature) => ({
        tokens: [] as number[],
        sampler: { temperature },
        seed: 0,
        stream: `${temperature}`,
      }));
      async function turn() {
        const { written } = await model.call((session) => session.next(PROMPT, MOST_TURNS + 2, asks));
        signal.throwIfAborted();
        for (const [i, { step }] of written.entries()) asks[i].tokens.push(step.id);
      }
      // The first two turns read the prompt, and on a GPU compile its programs.
      await turn();
      await turn();
      const start = performance.now();
      let turns = 0;
      for (; turns < MOST_TURNS && performance.now() - start < MOST_MS; turns++) await turn();
      const tokens = turns * asks.length;
      const tokensPerSecond = (1000 * tokens) / (performance.now() - start);
      useMeasured.setState({ name: modelName(workerProvenance(model)), tokens, tokensPerSecond });
    },
  });
}
