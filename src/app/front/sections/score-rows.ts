// Softmax worked by hand on the example, and the sentences about it.
import { candidateLabel } from "../../../charts/labels.ts";
import { toLogit } from "../../../math/logits.ts";
import { plural, tokenPercent } from "../../../util/format.ts";
import { quoteToken } from "../passages.ts";
import { inP, inQ, type Phrase, quoted, say } from "../phrase.ts";
import { type Example, LISTED, listExampleCandidates, readExample } from "./example.ts";

export interface ScoreRow {
  label: string;
  /** The last row, which sums all the other tokens, has none. */
  logit?: number;
  /** e to the power of the logit over the temperature. */
  weight: number;
  p: number;
  q: number;
}

export function listScoreRows(example: Example, temperature: number): { rows: ScoreRow[]; total: number } {
  const { kernel, tokens, step } = readExample(example, { temperature });
  const { p, q } = kernel;
  // The top logit is 0, so its weight is 1.
  const total = 1 / q.probability(0);
  const rows = listExampleCandidates(example)
    .slice(0, Math.min(LISTED, step.head.length))
    .map((candidate): ScoreRow => {
      const { depth } = candidate;
      const logit = toLogit(depth);
      const weight = Math.exp(logit / temperature);
      return { label: candidateLabel(candidate), logit, weight, p: p.probability(depth), q: q.probability(depth) };
    });
  const listed = rows.length;
  if (tokens === listed) return { rows, total };
  const label = plural(tokens - listed, "other");
  return {
    rows: [...rows, { label, weight: q.beyond(listed) * total, p: p.beyond(listed), q: q.beyond(listed) }],
    total,
  };
}

function nameFavourite(example: Example) {
  const [top] = listExampleCandidates(example);
  return top.name === null ? quoted(candidateLabel(top)) : quoteToken(top.name);
}

export function describeBelief(example: Example): Phrase {
  const { kernel, tokens } = readExample(example, { temperature: 1 });
  const top = kernel.p.probability(0);
  const favourite = say`${nameFavourite(example)}, at ${inP(tokenPercent(top))}`;
  // The recorded tokens may hold little of the whole belief.
  const here = example.lens.scope === "full" ? "Here" : "Among the recorded tokens,";
  if (top >= 0.9) return say`${here} the model is all but sure of ${favourite}.`;
  if (top > 0.5) return say`${here} the model leans to ${favourite}.`;
  return say`${here} the model is torn. Of ${plural(tokens, "token")}, none is likelier than ${favourite}.`;
}

export function describeDividing(example: Example, temperature: number): Phrase {
  const { p, q } = readExample(example, { temperature }).kernel;
  const [believed, drawn] = [p, q].map((side) => tokenPercent(side.probability(0)));
  const favourite = nameFavourite(example);
  if (temperature === 1)
    return say`At T = 1 nothing changes: ${favourite} is drawn ${inQ(drawn)} of the time, just as the model believes.`;
  const gaps = temperature < 1 ? "widen" : "narrow";
  const beside = believed === drawn ? say`about as the model believes` : say`where the model believes ${inP(believed)}`;
  return say`At T = ${temperature} the gaps ${gaps}, and ${favourite} is drawn ${inQ(drawn)} of the time, ${beside}.`;
}
