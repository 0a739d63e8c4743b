// The cuts, step by step as their reference implementations make them, on unrounded logits. It shares nothing with `src/`.

export const sortTokens = (logits) => [...logits.keys()].sort((a, b) => logits[b] - logits[a]);

function softmax(scores: number[]): number[] {
  const weights = scores.map((score) => Math.exp(score - scores[0]));
  const total = weights.reduce((a, b) => a + b);
  return weights.map((weight) => weight / total);
}

/** The ids that a sampler leaves, best first. */
export function keepAsReference(logits, sampler, order = sortTokens(logits)): number[] {
  const { temperature, top_n_sigma, top_k, top_p, min_p } = sampler;
  let scores = order.map((id) => (sampler.order === "before" ? logits[id] : logits[id] / temperature));

  // llama.cpp's `llama_sampler_top_n_sigma_apply` masks what is under the top less n population deviations.
  if (top_n_sigma) {
    const mean = scores.reduce((a, b) => a + b) / scores.length;
    const deviation = Math.sqrt(scores.reduce((sum, score) => sum + (score - mean) ** 2, 0) / scores.length);
    scores = scores.filter((score) => !(score < scores[0] - top_n_sigma * deviation));
  }
  // transformers' `TopKLogitsWarper` removes what is under the k-th score.
  if (top_k) scores = scores.filter((score) => !(score < scores[Math.min(top_k, scores.length) - 1]));
  // `TopPLogitsWarper` sums from the least likely up, and removes tokens while the sum is at most 1 − p.
  if (top_p) {
    const chances = softmax(scores);
    for (let sum = chances.pop(); scores.length > 1 && sum <= 1 - top_p; sum += chances.pop()) scores.pop();
  }
  // `MinPLogitsWarper` removes what is less likely than that share of the likeliest.
  if (min_p) {
    const chances = softmax(scores);
    scores = scores.filter((_, i) => !(chances[i] < min_p * chances[0]));
  }
  return order.slice(0, scores.length);
}
