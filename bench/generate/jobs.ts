// Live's job, three temperatures × 150 tokens, as Thermoscope and as stock transformers.js do it. For Node and the browser.
import { AutoModelForCausalLM, AutoTokenizer, type Tensor } from "@huggingface/transformers";
import { Kernel } from "../../src/metrics/kernel.ts";
import { type ModelCard, weightFiles } from "../../src/models/card.ts";
import { type Device, loadEngine } from "../../src/models/runtime/engine.ts";
import { LiveModel } from "../../src/models/runtime/live-model.ts";
import { writeThreeLanes } from "../../src/models/runtime/measure-speed.ts";
import { PAPER_TEMPERATURES } from "../../src/trace/trace.ts";

export const LENGTH = 150;
/** With one seed, the page and the bare job write the same tokens. */
export const JOB_SEED = 1;

export interface Setting {
  location: string;
  card: ModelCard;
  device: Device;
  threads: number;
  prompts: string[];
}

/** With every metric of every position. `modelSeconds` is the part of the time that the model took. */
export async function ours({ location, card, device, threads, prompts }: Setting) {
  const engine = await loadEngine(location, card, device, { threads });
  const work = { tokens: 0, seconds: 0, modelSeconds: 0 };
  const feed = engine.model.feed.bind(engine.model);
  engine.model.feed = async (...request) => {
    const start = performance.now();
    const logits = await feed(...request);
    work.modelSeconds += (performance.now() - start) / 1000;
    return logits;
  };
  const [live, kernel] = [new LiveModel(engine), new Kernel()];
  async function run(prompt: string, length: number) {
    for await (const steps of writeThreeLanes(live, prompt, length, JOB_SEED)) {
      for (const [step, sampler] of steps) kernel.measure(step, sampler, "full");
      work.tokens += steps.length;
    }
  }
  await run("Hello", 5);
  Object.assign(work, { tokens: 0, modelSeconds: 0 });
  const start = performance.now();
  for (const prompt of prompts) await run(prompt, LENGTH);
  work.seconds = (performance.now() - start) / 1000;
  await engine.dispose();
  return work;
}

/** `generate()` once for each temperature, with top-k off, on the usual graph. It computes no metric. */
export async function stock({ location, card, device, threads, prompts }: Setting, length = LENGTH) {
  const tokenizer = await AutoTokenizer.from_pretrained(location, { local_files_only: true });
  const externalData = weightFiles(card).map((data) => ({ path: data.replace("onnx/", ""), data }));
  const model = await AutoModelForCausalLM.from_pretrained(location, {
    local_files_only: true,
    device,
    dtype: "fp32",
    session_options: { intraOpNumThreads: threads, ...(device === "wasm" && { externalData }) },
  });
  async function run(content: string, temperature: number, max_new_tokens: number): Promise<number> {
    const inputs = tokenizer.apply_chat_template([{ role: "user", content }], {
      add_generation_prompt: true,
      return_dict: true,
    }) as { input_ids: Tensor };
    const output = (await model.generate({
      ...inputs,
      do_sample: true,
      top_k: 0,
      temperature,
      max_new_tokens,
    })) as Tensor;
    return output.dims[1] - inputs.input_ids.dims[1];
  }
  await run("Hello", 1, 5);
  const start = performance.now();
  let tokens = 0;
  for (const prompt of prompts)
    for (const temperature of PAPER_TEMPERATURES) tokens += await run(prompt, temperature, length);
  const seconds = (performance.now() - start) / 1000;
  await model.dispose();
  return { tokens, seconds };
}
