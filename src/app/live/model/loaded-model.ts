// The one model that the page holds.
import { modelIdentity } from "../../../models/card.ts";
import type { Provenance } from "../../../trace/trace.ts";
import type { ByteProgress } from "../../../util/progress.ts";
import { pageView } from "../../navigation.ts";
import { noteCacheChange, useLive, warn } from "../state/store.ts";
import { findModel } from "./catalogue.ts";
import { Explained } from "./faults.ts";
import { gpuAdapter, type LiveDevice, ModelWorker } from "./model-worker.ts";

let held: { worker: ModelWorker; choice?: string } | undefined;

export function closeModel(): void {
  held?.worker.end();
  held = undefined;
}

export const workerProvenance = ({ source, device }: Pick<ModelWorker, "source" | "device">): Provenance => ({
  ...modelIdentity("card" in source ? source.card : source.published),
  device,
});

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

/** The chosen model, loaded now if need be. Aborting gives up a download. */
export async function loadedModel(device: LiveDevice, signal: AbortSignal, author?: Provenance): Promise<ModelWorker> {
  const choice = pageView("live").model;
  if (held?.worker.loaded && !held.worker.ended && held.choice === choice && held.worker.device === device) {
    checkAuthor(workerProvenance(held.worker), author);
    return held.worker;
  }
  useLive.setState({ status: "loading" });
  const report = (progress: ByteProgress) => void (signal.aborted || useLive.setState({ progress }));
  const source = await findModel(choice, signal, report);
  checkAuthor(workerProvenance({ source, device }), author);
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
  held = { worker, choice };
  signal.addEventListener("abort", () => worker.loaded || worker.end());
  const { unkept } = await worker.load(report);
  noteCacheChange();
  if (unkept) warn(`This browser could not keep the model: ${unkept}. It runs, but will be fetched again.`);
  return worker;
}
