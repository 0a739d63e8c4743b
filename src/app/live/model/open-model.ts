// The one model that the page holds.
import { modelIdentity } from "../../../models/card.ts";
import type { Provenance } from "../../../trace/trace.ts";
import { noteCacheChange } from "./cache-changes.ts";
import { findModel } from "./catalogue.ts";
import { Explained, explain } from "./faults.ts";
import type { Model, ModelRequest } from "./model.ts";
import { gpuAdapter, type LiveDevice, ModelWorker, pickDevice } from "./model-worker.ts";

let held: { worker: ModelWorker; model?: Model; choice?: string } | undefined;

function closeModel(): void {
  held?.worker.end();
  held = undefined;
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

async function loadModel(request: ModelRequest, device: LiveDevice): Promise<Model> {
  const { choice, author, signal, onProgress, onWarning } = request;
  if (held?.model?.device === device && !held.worker.ended && held.choice === choice) {
    checkAuthor(held.model.provenance, author);
    return held.model;
  }
  onProgress();
  const source = await findModel(choice, signal, onProgress);
  const provenance = { ...modelIdentity("card" in source ? source.card : source.published), device };
  checkAuthor(provenance, author);
  // Such a model would load, and fail only at its first token.
  if ("published" in source && source.published.dtype === "q4f16") {
    if (device !== "webgpu" || !(await gpuAdapter())?.features.has("shader-f16")) {
      const detail = "It needs WebGPU with 16-bit floats. Choose the precision q4.";
      throw new Explained({ title: "This device cannot run q4f16.", detail, ways: ["models"] });
    }
  }
  signal.throwIfAborted();

  closeModel();
  const worker = new ModelWorker(source, device);
  const loading: typeof held = { worker, choice };
  held = loading;
  signal.addEventListener("abort", () => worker.loaded || worker.end());
  const { threads, unkept } = await worker.load(onProgress);
  noteCacheChange();
  if (unkept) onWarning(`This browser could not keep the model: ${unkept}. It runs, but will be fetched again.`);
  loading.model = {
    ...{ provenance, device, threads, unkept },
    next: (...request) => worker.call((session) => session.next(...request)),
    score: (...request) => worker.call((session) => session.score(...request)),
  };
  return loading.model;
}

/** The chosen model on the device that suits the choice, loaded now if need be. */
export async function openModel(request: ModelRequest): Promise<Model> {
  if (request.reload) closeModel();
  const device = await pickDevice(request.device);
  request.signal.throwIfAborted();
  return loadModel(request, device).catch((error) => Promise.reject(new Explained(explain(error, device))));
}
