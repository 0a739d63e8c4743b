import { env } from "@huggingface/transformers";
import gpuLoader from "onnxruntime-web/ort-wasm-simd-threaded.asyncify.mjs?url";
import gpuBinary from "onnxruntime-web/ort-wasm-simd-threaded.asyncify.wasm?url";
import cpuLoader from "onnxruntime-web/ort-wasm-simd-threaded.mjs?url";
import cpuBinary from "onnxruntime-web/ort-wasm-simd-threaded.wasm?url";
import { messageOf } from "../core/errors.ts";
import { type ByteProgress, type ModelCard, weightBytes, weightFiles } from "../core/model-card.ts";
import { defaultTraceId, type Trace } from "../core/trace.ts";
import { type Decoded, decode, type Job, traceOf } from "./decode.ts";
import { contextFor, type Engine, loadEngine, provenanceOf } from "./engine.ts";

/** More threads than this only wait for memory. */
const MOST_THREADS = 4;

export interface RunSettings {
  promptId: string;
  prompt: string;
  temperatures: number[];
  maxNewTokens: number;
  seed: number;
}

/** The engine in a browser's worker. After any failure of the runtime the worker is unusable, and must be replaced. */
export class LiveSession {
  private engine?: Engine;
  private run?: AsyncGenerator<Decoded<Job>[], void>;

  /** `modelsPath` is the path, on this origin, under which prepared models are served. */
  async load(modelsPath: string, card: ModelCard, device: "webgpu" | "wasm", report: (progress: ByteProgress) => void) {
    // Threads need shared memory, which only a cross-origin isolated page has.
    const threads =
      crossOriginIsolated && device === "wasm" ? Math.min(MOST_THREADS, navigator.hardwareConcurrency) : 1;
    Object.assign(env, { allowRemoteModels: false, allowLocalModels: true, localModelPath: modelsPath });
    Object.assign(env.backends.onnx.wasm ?? {}, {
      numThreads: threads,
      wasmPaths: device === "webgpu" ? { mjs: gpuLoader, wasm: gpuBinary } : { mjs: cpuLoader, wasm: cpuBinary },
    });

    const arrived = new Map(weightFiles(card).map((file) => [file, 0]));
    const total = weightBytes(card);
    let reported = 0;
    const onProgress = (file: string, loaded: number) => {
      if (arrived.has(file)) arrived.set(file, loaded);
      const done = [...arrived.values()].reduce((sum, bytes) => sum + bytes, 0);
      if (done - reported < total / 100 && done < total) return;
      reported = done;
      report({ stage: "load", done, total });
    };
    this.engine = await loadEngine(card.folder, card, device, { onProgress });
    return { threads, vocabulary: this.engine.tokenizer.vocabulary() };
  }

  /** Ends any run before it, and returns the new one's empty traces, or why the prompt cannot be used. */
  async start({
    promptId,
    prompt,
    temperatures,
    maxNewTokens,
    seed,
  }: RunSettings): Promise<{ traces?: Trace[]; refusal?: string }> {
    const { engine } = this;
    if (!engine) throw new Error("no model is loaded");
    await this.stop();
    let context: number[];
    try {
      context = contextFor(engine.tokenizer, engine.card, prompt, maxNewTokens);
    } catch (error) {
      return { refusal: messageOf(error) };
    }
    const jobs = temperatures.map((t) => ({
      id: defaultTraceId(promptId, t),
      context,
      temperature: t,
      maxNewTokens,
      seed,
    }));
    this.run = decode(engine, jobs, jobs.length);
    const provenance = provenanceOf(engine.card, engine.device, seed, maxNewTokens);
    return { traces: jobs.map((job) => traceOf(job, promptId, [], provenance)) };
  }

  /** One more step of every trace that goes on; undefined when all have ended. */
  async next() {
    const turn = await this.run?.next();
    return turn?.value?.map(({ job, step, end }) => ({ id: job.id, step, end }));
  }

  async stop(): Promise<void> {
    await this.run?.return();
  }
}
