import { type ModelSource, modelIdentity } from "../../../models/card.ts";
import type { LiveDevice } from "../../../models/runtime/live-session.ts";
import { measureSpeed } from "../../../models/runtime/measure-speed.ts";
import type { Provenance } from "../../../trace/provenance.ts";
import { filesPrefix, findModel } from "./catalogue.ts";
import { type Candidate, chooseDevice } from "./choose-device.ts";
import { inspectMachine } from "./device-record.ts";
import { Explained, explain } from "./faults.ts";
import { keepFileList, refreshModelQueries } from "./kept-files.ts";
import type { Model, ModelRequest } from "./model.ts";
import { ModelWorker } from "./model-worker.ts";

/** How long each device writes when two are compared. */
const TRIAL_MS = 600;

function describeSource(source: ModelSource): Provenance {
  const identity = modelIdentity("card" in source ? source.card : source.published);
  return "card" in source && source.card.known_answers ? identity : { ...identity, unverified: true };
}

/** Token ids and logits mean nothing to another model, so only the one that began a trace may go on with it. */
function checkAuthor(chosen: Provenance, author: Provenance | undefined): void {
  if (!author || (["model", "dtype", "weights_sha256"] as const).every((key) => chosen[key] === author[key])) return;
  const sameName = chosen.model === author.model && chosen.dtype === author.dtype;
  throw new Explained({
    title: "Another model wrote this run.",
    detail: sameName
      ? "It had this name, but other weights. Generate runs the prompt anew."
      : `To go on with it, choose ${author.model ?? "that model"}${author.dtype ? ` (${author.dtype})` : ""}.`,
    ways: ["models", "retry"],
  });
}

/** Such a model would load, and fail only at its first token. */
function checkHalfFloats({ dtype }: Provenance, adapter: GPUAdapter | undefined): void {
  if (dtype !== "q4f16" || adapter?.features.has("shader-f16")) return;
  const detail = "It needs WebGPU with 16-bit floats. Choose the precision q4.";
  throw new Explained({ title: "This device cannot run q4f16.", detail, ways: ["models"] });
}

async function loadModel(worker: ModelWorker, { onProgress }: ModelRequest): Promise<Model & Candidate> {
  const { source, device } = worker;
  const { threads, unkept, urls } = await worker.load(onProgress);
  const provenance = { ...describeSource(source), device };
  // Without the list the model only counts as not stored.
  if (!unkept) await keepFileList(filesPrefix(source), provenance.dtype ?? "", urls).catch(() => {});
  refreshModelQueries();
  const next: Model["next"] = (...request) => worker.call((session) => session.next(...request));
  return {
    provenance,
    device,
    threads,
    unkept,
    next,
    score: (...request) => worker.call((session) => session.score(...request)),
    check() {
      onProgress({ stage: "check", done: 0, total: 0 });
      return worker.call((session) => session.check());
    },
    async measure() {
      onProgress({ stage: "compare", done: 0, total: 0 });
      return (await measureSpeed({ next }, (ms) => ms > TRIAL_MS)).tokensPerSecond;
    },
  };
}

/** Holds one model at a time, since a phone has no room for two. */
export class ModelHolder {
  private worker?: ModelWorker;
  /** Set once the worker's model has passed its check. */
  private ready?: { model: Model; request: ModelRequest };

  private close(): void {
    this.worker?.end();
    this.worker = this.ready = undefined;
  }

  private replaceWorker(source: ModelSource, device: LiveDevice, signal: AbortSignal): ModelWorker {
    signal.throwIfAborted();
    this.close();
    const worker = new ModelWorker(source, device);
    this.worker = worker;
    // A model that is ready outlives the request that loaded it.
    signal.addEventListener("abort", () => (this.worker === worker && this.ready) || worker.end());
    return worker;
  }

  /** The chosen model on the device that suits the choice, loaded and checked now if need be. */
  readonly open = async (request: ModelRequest): Promise<Model> => {
    const { choice, device: wanted, author, signal, onProgress, onWarning } = request;
    if (request.reload || this.worker?.ended) this.close();
    const { ready } = this;
    if (ready && ready.request.choice === choice && [ready.request.device, ready.model.device].includes(wanted)) {
      checkAuthor(ready.model.provenance, author);
      return ready.model;
    }
    let tried: LiveDevice | undefined;
    try {
      onProgress();
      const source = await findModel(choice, signal, onProgress);
      const described = describeSource(source);
      checkAuthor(described, author);
      const machine = await inspectMachine(filesPrefix(source), described.dtype);
      const model = await chooseDevice({
        ...machine,
        wanted,
        signal,
        onWarning,
        parameters: "card" in source ? source.card.parameters : undefined,
        load: (device) => {
          tried = device;
          checkHalfFloats(described, device === "webgpu" ? machine.adapter : undefined);
          return loadModel(this.replaceWorker(source, device, signal), request);
        },
      });
      signal.throwIfAborted();
      if (model.unkept)
        onWarning(`This browser could not keep the model: ${model.unkept}. It runs, but will be fetched again.`);
      this.ready = { model, request };
      return model;
    } catch (error) {
      throw new Explained(explain(error, tried));
    }
  };
}
