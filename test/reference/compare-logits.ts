// Holds a model that is too large for the tests to what `real_logits.py` wrote.
// usage: npx tsx compare-logits.ts MODEL DTYPE JSON RAW [GRAPH...]
import { readFileSync } from "node:fs";
import { mean } from "../../src/math/aggregates.ts";
import { divergence } from "../../src/math/divergence.ts";
import { prepareModel } from "../../src/models/node/prepare.ts";
import { loadEngine } from "../../src/models/runtime/engine.ts";
import { readAlone, readInBatch, splitPositions } from "../support/logits.ts";
import { largestGap, logSoftmax } from "../support/numbers.ts";

const [name, dtype, json, raw, ...graphs] = process.argv.slice(2);
const { ids } = JSON.parse(readFileSync(json, "utf8"));
const pytorch = splitPositions(new Float32Array(new Uint8Array(readFileSync(raw)).buffer), ids.length);
const lengths = [2, 41, 66, ids.length];
const { path, card } = await prepareModel(name, dtype);

function report(label, ours, theirs) {
  const gap = Math.max(...ours.map((logits, i) => largestGap(logSoftmax(logits), logSoftmax(theirs[i]))));
  const kl = mean(ours.map((logits, i) => divergence(theirs[i], logits)));
  console.log(`${label}: ${ours.length} positions, mean KL ${kl.toPrecision(2)}, largest gap ${gap.toPrecision(2)}`);
}

for (const graph of graphs.length > 0 ? graphs : ["paged"]) {
  const { model, dispose } = await loadEngine(path, card, "cpu", { graph });
  report(`${dtype} ${graph}, alone`, await readAlone(model, ids), pytorch);
  const wanted = lengths.map((length) => pytorch[length - 1]);
  report(`${dtype} ${graph}, in a batch`, await readInBatch(model, ids, lengths), wanted);
  await dispose();
}
