/** Trace JSONL records of two prompts at T = 1, each with two samples of three samplers. A text says which it is. */
export function samplerTraces(model = "m") {
  const cuts = { none: {}, "min-p": { min_p: 0.1 }, "top-k": { top_k: 2 } };
  return ["p", "q"].flatMap((prompt) =>
    Object.entries(cuts).flatMap(([name, cut], c) =>
      [0, 1].map((sample) => ({
        prompt_id: prompt,
        prompt: `Prompt ${prompt}`,
        model,
        temperature: 1,
        sample,
        k: 2,
        text: `${name} ${sample} ${prompt} ${model}`,
        steps: [{ id: 0, token: "A", ids: [0, 1], logits: [0, -1 - c], sampler: { temperature: 1, ...cut } }],
      })),
    ),
  );
}
