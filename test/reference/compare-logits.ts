// Holds a model that is too large for the tests to what `real_logits.py` wrote.
// usage: npx tsx compare-logits.ts MODEL DTYPE JSON RAW [GRAPH...]
import { readFileSync } from "node:fs";
import { maxIndex } from "d3-array";
import { mean } from "../../src/math/aggregates.ts";
import { divergence } from "../../src/math/divergence.ts";
import { prepareModel } from "../../src/models/node/prepare.ts";
import { loadEngine } from "../../src/models/runtime/engine.ts";
import { readAlone, readInBatch, splitPositions } from "../support/logits.ts";
import { logSoftmax } from "../support/numbers.ts";

const [name, dtype, json, raw, ...graphs] = process.argv.slice(2);
const { ids } = JSON.parse(readFileSync(json, "utf8"));
const pytorch = splitPositions(new Float32Array(new Uint8Array(readFileSync(raw)).buffer), ids.length);
const lengths = [2, 41, 66, ids.length];
const { path, card } = await prepareModel(name, dtype);

/** KL at T = 1 hardly weighs the tail, from which hot traces draw. */
const TEMPERATURES = [1, 1.5, 3];

function report(label, ours, theirs) {
  const divergences = TEMPERATURES.map((t) => {
    const temper = (logits) => logits.map((logit) => logit / t);
    return `${mean(ours.map((logits, i) => divergence(temper(theirs[i]), logits, t))).toPrecision(2)} at T = ${t}`;
  });
  const gaps = ours.map((logits, position) => {
    const [own, exact] = [logSoftmax(logits), logSoftmax(theirs[position])];
    const id = maxIndex(own, (value, id) => Math.abs(value - exact[id]));
    return { gap: Math.abs(own[id] - exact[id]), position, id, logprob: exact[id] };
  });
  const { gap, position, id, logprob } = gaps[maxIndex(gaps, ({ gap }) => gap)];
  console.log(`${label}: ${ours.length} positions, mean KL ${divergences.join(", ")}`);
  console.log(`  largest gap ${gap.toPrecision(2)}: row ${position}, token ${id}, log p = ${logprob.toFixed(1)}`);
}

for (const graph of graphs.length > 0 ? graphs : ["paged"]) {
  const { model, dispose } = await loadEngine(path, card, "cpu", { graph });
  report(`${dtype} ${graph}, alone`, await readAlone(model, ids), pytorch);
  const wanted = lengths.map((length) => pytorch[length - 1]);
  report(`${dtype} ${graph}, in a batch`, await readInBatch(model, ids, lengths), wanted);
  await dispose();
}
