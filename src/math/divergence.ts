import { largest } from "./histogram.ts";

/** log Σ exp(z / T), where no logit is above `top`. */
function logTotal(logits: Float32Array, top: number, temperature: number): number {
  let total = 0;
  for (let i = 0; i < logits.length; i++) total += Math.exp((logits[i] - top) / temperature);
  return top / temperature + Math.log(total);
}

/** KL(softmax(exact) ‖ softmax(other / T)), from unrounded logits of a whole vocabulary. */
export function divergence(exact: Float32Array, other: Float32Array, temperature = 1): number {
  const [own, theirs] = [logTotal(exact, largest(exact), 1), logTotal(other, largest(other), temperature)];
  let sum = 0;
  for (let i = 0; i < exact.length; i++) {
    const logP = exact[i] - own;
    sum += Math.exp(logP) * (logP - (other[i] / temperature - theirs));
  }
  return sum;
}

/** The log-probabilities of the tokens `ids`. */
export function logSoftmaxAt(logits: Float32Array, ids: number[]): number[] {
  const total = logTotal(logits, largest(logits), 1);
  return ids.map((id) => logits[id] - total);
}
