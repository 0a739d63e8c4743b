// Fixed jobs on the chosen model, which leave the run on screen alone.
import { modelName } from "../../../trace/provenance.ts";
import { PAPER_TEMPERATURES } from "../../../trace/trace.ts";
import type { Environment } from "./environment.ts";
import type { LiveStore } from "./state.ts";
import type { Tasks } from "./tasks.ts";

const PROMPT = "Describe the last lighthouse on a planet with no sea.";
const MOST_TURNS = 60;
/** A slow device stops early. */
const MOST_MS = 5000;

export function createModelTrials({ getState, setState }: LiveStore, { withModel }: Tasks, { clock }: Environment) {
  function measureDevice(): void {
    setState({ measured: undefined });
    withModel({
      status: "measuring",
      retry: measureDevice,
      async work(model, signal) {
        const requests = PAPER_TEMPERATURES.map((temperature) => ({
          tokens: [] as number[],
          sampler: { temperature },
          seed: 0,
          stream: `${temperature}`,
        }));
        async function turn() {
          const { written } = await model.next(PROMPT, MOST_TURNS + 2, requests);
          signal.throwIfAborted();
          for (const [i, { step }] of written.entries()) requests[i].tokens.push(step.id);
        }
        // The first two turns read the prompt, and on a GPU compile its programs.
        await turn();
        await turn();
        const start = clock.now();
        let turns = 0;
        for (; turns < MOST_TURNS && clock.now() - start < MOST_MS; turns++) await turn();
        const tokens = turns * requests.length;
        const tokensPerSecond = (1000 * tokens) / (clock.now() - start);
        setState({ measured: { name: modelName(model.provenance), tokens, tokensPerSecond } });
      },
    });
  }

  /** Loads the model anew, since one that is running may never have been kept, and runs one token. Throws if it is not kept. */
  async function tryModel(retry: () => void): Promise<void> {
    let unkept: string | undefined;
    const ran = await withModel({
      status: "scoring",
      reload: true,
      retry,
      work(model) {
        unkept = model.unkept;
        return model.next("Hello", 1, [{ tokens: [], sampler: { temperature: 1 }, seed: 0, stream: "" }]);
      },
    });
    if (!ran) throw new Error(getState().fault?.title.replace(/\.$/, "") ?? "it was cancelled");
    if (unkept) throw new Error(`the model could not be kept: ${unkept}`);
  }

  return { measureDevice, tryModel };
}
