/** A trace of four positions with K = 2, as a line of trace JSONL. Its first `appends` draws are of the third token. */
export function sampledLine(prompt_id: string, temperature: number, { appends = 0, cuts = undefined, ...more } = {}) {
  const steps = [0, 1, 2, 3].map((i) => ({
    id: i < appends ? 2 : 0,
    token: i < appends ? " hail" : " rain",
    ids: [0, 1, 2],
    logits: [2 + i / 4, 1 + appends / 4, 0],
    tokens: [" rain", " snow", " hail"],
    sampler: i === 0 && cuts ? { temperature, ...cuts } : undefined,
  }));
  return { prompt_id, temperature, k: 2, steps, ...more };
}

export const toJsonl = (lines: object[]) => lines.map((line) => `${JSON.stringify(line)}\n`).join("");
