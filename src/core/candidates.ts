import { tokenName, type Vocabulary } from "./text.ts";
import { isAppend, type Step, UNNAMED } from "./trace.ts";

export interface Candidate {
  /** Null for a drawn token of which all that is known is that it lies past the head. */
  rank: number | null;
  id: number | null;
  name: string | null;
  depth: number;
  drawn: boolean;
}

/** The top `limit` candidates of a position, best first, and after them the drawn token if it is not among them. */
export function candidatesOf(step: Step, vocabulary: Vocabulary, limit = step.head.length): Candidate[] {
  const drawn = { rank: step.rank, id: step.id, name: tokenName(step.bytes), drawn: true };
  const list = Array.from(step.head.subarray(0, limit), (depth, i): Candidate => {
    if (step.rank === i + 1) return { ...drawn, depth };
    const id = step.ids[i] ?? UNNAMED;
    const name = step.names?.[id] ?? vocabulary.get(id) ?? null;
    return { rank: i + 1, id: id === UNNAMED ? null : id, name, depth, drawn: false };
  });
  if (step.depth !== null && isAppend(step, limit)) list.push({ ...drawn, depth: step.depth });
  return list;
}
