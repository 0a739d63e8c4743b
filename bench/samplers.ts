// A sampler study's capture, with 90 traces of a prompt, beside captures with one trace of each prompt.
import { LIVE_MODEL } from "../src/models/card.ts";
import { plural } from "../src/util/format.ts";
import { timeCapture } from "./capture.ts";
import { times } from "./support.ts";

const SAMPLERS = ["none", "top_k=50", "top_p=0.9", "min_p=0.1", "top_n_sigma=1", "llama.cpp"];

export default async function samplers(): Promise<void> {
  const length = ["--max-new-tokens", 100];
  const conditions = ["--temperatures", "0.7,1,1.5,2,3", ...SAMPLERS.flatMap((sampler) => ["--sampler", sampler])];
  const many = await timeCapture("90 traces of one prompt", LIVE_MODEL, [
    ...length,
    ...conditions,
    ...["--samples", 3, "--limit", 1],
  ]);
  for (const limit of [1, 90]) {
    const flags = [...length, "--temperatures", 1, "--limit", limit];
    const one = await timeCapture(`One trace each of ${plural(limit, "prompt")}`, LIVE_MODEL, flags);
    console.log(`  A token of the sampler study costs ${times(one / many)} as much.`);
  }
}
