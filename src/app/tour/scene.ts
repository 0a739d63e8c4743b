import { least } from "d3";
import { tellingToken } from "../../metrics/cursor.ts";
import { type Lens, type Reading, readPosition } from "../../metrics/inspection.ts";
import { hasTail } from "../../metrics/kernel.ts";
import { type Candidate, listCandidates } from "../../trace/candidates.ts";
import { tokenTexts, type Vocabulary } from "../../trace/text.ts";
import type { Prompt, Trace } from "../../trace/trace.ts";

/** Tokens of context that the tour shows. */
const CONTEXT_TOKENS = 24;

/** What the tour's stops draw on, at one setting of the slider. */
export interface Scene {
  prompt: Prompt;
  traces: Trace[];
  /** The trace that was written nearest to the slider's temperature. */
  nearest: Trace;
  lens: Lens;
  /** The tour's token, and the text that leads up to it. */
  reading: Reading;
  candidates: Candidate[];
  before: string;
}

export function buildScene(prompt: Prompt, traces: Trace[], vocabulary: Vocabulary): (temperature: number) => Scene {
  const lens: Lens = { scope: traces.every(hasTail) ? "full" : "head", alpha: 90 };
  const { trace, position } = tellingToken(traces);
  const step = traces[trace].steps[position];
  const start = Math.max(0, position - CONTEXT_TOKENS);
  const before = (start ? "…" : "") + tokenTexts(traces[trace]).slice(start, position).join("");
  const candidates = listCandidates(step, vocabulary);
  return (temperature) => ({
    prompt,
    traces,
    nearest: least(traces, (other) => Math.abs(other.temperature - temperature)) ?? traces[0],
    lens,
    reading: readPosition(step, { temperature }, lens),
    candidates,
    before,
  });
}
