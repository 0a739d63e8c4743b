import { isAppend } from "../math/logits.ts";
import { drawnName, type Vocabulary } from "./text.ts";
import { type Step, UNNAMED } from "./trace.ts";

export interface Candidate {
  /** Null for a drawn token of which all that is known is that it lies past the head. */
  rank: number | null;
  id: number | null;
  name: string | null;
  depth: number;
  drawn: boolean;
}

/** A position's head, best first, and after it the drawn token if that is an append. */
export function listCandidates(step: Step, vocabulary: Vocabulary): Candidate[] {
  const drawn = { rank: step.rank, id: step.id, name: drawnName(step), drawn: true };
  const list = Array.from(step.head, (depth, i): Candidate => {
    if (step.rank === i + 1) return { ...drawn, depth };
    const id = step.ids[i] ?? UNNAMED;
    const name = step.names?.[id] ?? vocabulary.get(id) ?? null;
    return { rank: i + 1, id: id === UNNAMED ? null : id, name, depth, drawn: false };
  });
  if (step.depth !== null && isAppend(step)) list.push({ ...drawn, depth: step.depth });
  return list;
}
