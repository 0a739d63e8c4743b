// What can be counted of WebGPU without a GPU.
import { prepareModel } from "../src/models/node/prepare.ts";
import { countTurn } from "../test/support/gpu-counts.ts";
import { writeTinyLlama } from "../test/support/tiny-llama.ts";
import { startApp } from "./browser.ts";
import { inScratch } from "./support.ts";

export default async function webgpu(): Promise<void> {
  // As deep as SmolLM2-135M, which a software adapter would take minutes to start.
  const options = { layers: 30, config: { tie_word_embeddings: false } };
  await inScratch(async (folder) => {
    const { THERMOSCOPE_CACHE: usual = "" } = process.env;
    process.env.THERMOSCOPE_CACHE = folder;
    const { card } = await inScratch((source) => prepareModel(writeTinyLlama(source, options)));
    const app = await startApp();
    const counts = await countTurn(await app.open(`#/live?model=${card.folder}&device=webgpu`)).finally(app.close);
    process.env.THERMOSCOPE_CACHE = usual;
    console.log(
      `One turn of three lanes, ${card.layers} layers: ${counts.dispatches} dispatches, ${counts.bytesUp} bytes up, ${counts.bytesDown} down`,
    );
    console.log(`Their logits are ${3 * 4 * card.vocabulary_size} bytes.`);
  });
}
