// The llama.cpp peer: node-llama-cpp's build for this CPU, with its sequences in one batch. It keeps its top-k of 40,
// records no logits and is handed its prompts as tokens, all of which favours it.
// usage: node llama_generate.js PACKAGE_FOLDER MODEL.gguf JOB.json   (prints its tokens, and its seconds once loaded)
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { availableParallelism } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";

const [folder, modelPath, job] = process.argv.slice(2);
const { requests, length, rows } = JSON.parse(readFileSync(job, "utf8"));
const { getLlama } = await import(pathToFileURL(createRequire(join(folder, "package.json")).resolve("node-llama-cpp")));

const llama = await getLlama({ gpu: false, build: "never", maxThreads: availableParallelism() });
const model = await llama.loadModel({ modelPath });
const contextSize = length + Math.max(...requests.map(({ context }) => context.length));
const batch = await model.createContext({ sequences: rows, contextSize, batchSize: 512 });

let tokens = 0;
async function writeUntilDone(sequence) {
  for (let request = requests.shift(); request; request = requests.shift()) {
    await sequence.clearHistory();
    let written = 0;
    const { context, temperature } = request;
    for await (const _ of sequence.evaluate(context, { temperature, topP: 1, seed: 0 }))
      if (++written === length) break;
    // An end token is a position too, though it is not yielded.
    tokens += Math.min(length, written + 1);
  }
}

const start = performance.now();
await Promise.all(Array.from({ length: rows }, () => writeUntilDone(batch.getSequence())));
console.log(JSON.stringify({ tokens, seconds: (performance.now() - start) / 1000 }));
