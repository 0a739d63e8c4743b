import { env } from "@huggingface/transformers";
import mjs from "onnxruntime-web/ort-wasm-simd-threaded.mjs?url";
import wasm from "onnxruntime-web/ort-wasm-simd-threaded.wasm?url";
import * as jobs from "./jobs.ts";
import { wllama } from "./wllama.ts";

// The peer gets the runtime's faster build and every core, as Live does. Its own defaults are slower.
Object.assign(env.backends.onnx.wasm ?? {}, {
  numThreads: Math.min(4, navigator.hardwareConcurrency),
  wasmPaths: { mjs, wasm },
});
Object.assign(env, { useBrowserCache: false, useWasmCache: false, allowLocalModels: true, allowRemoteModels: false });
Object.assign(globalThis, { jobs: { ...jobs, wllama } });
