// Fixed jobs on the chosen model, which leave the run on screen alone.
import { measureSpeed } from "../../../models/runtime/measure-speed.ts";
import { modelName } from "../../../trace/provenance.ts";
import type { Environment } from "./environment.ts";
import type { LiveStore } from "./state.ts";
import type { Tasks } from "./tasks.ts";

/** A slow device stops early. */
const MOST_MS = 5000;

export function createModelTrials({ getState, setState }: LiveStore, { withModel }: Tasks, { clock }: Environment) {
  function measureDevice(): void {
    setState({ measured: undefined });
    withModel({
      status: "measuring",
      retry: measureDevice,
      async work(model, signal) {
        const speed = await measureSpeed(model, (ms) => ms > MOST_MS || signal.aborted, clock.now);
        signal.throwIfAborted();
        setState({ measured: { name: modelName(model.provenance), ...speed } });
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
