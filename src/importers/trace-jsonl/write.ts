import { toLogit } from "../../math/logits.ts";
import { listCandidates } from "../../trace/candidates.ts";
import { tokenName, type Vocabulary } from "../../trace/text.ts";
import type { Prompt, Step, Trace } from "../../trace/trace.ts";
import { sameBytes, utf8 } from "../../util/strings.ts";
import type { StepJson, TraceJson } from "./schema.ts";

function stepJson(step: Step, k: number | undefined, vocabulary: Vocabulary): StepJson {
  const candidates = listCandidates(step, vocabulary);
  const token = tokenName(step.bytes);
  return {
    id: step.id,
    token,
    bytes: sameBytes(utf8(token), step.bytes) ? undefined : [...step.bytes],
    rank: step.rank ?? undefined,
    hidden: step.depth === null || undefined,
    ids: candidates.map(({ id }) => id),
    logits: candidates.map(({ depth }) => toLogit(depth)),
    tokens: candidates.some(({ name, drawn }) => name !== null && !drawn)
      ? candidates.map(({ name }) => name)
      : undefined,
    tail: step.tail && { logits: Array.from(step.tail.depths, toLogit), counts: [...step.tail.counts] },
    head_mass: step.headMass,
    sampler: step.sampler,
    kept: step.kept,
    picked: step.picked,
    k: k !== undefined && step.head.length !== k ? step.head.length : undefined,
  };
}

/** One record of trace JSONL, which reads back as the same trace. */
export function traceJson(prompt: Prompt, trace: Trace, vocabulary: Vocabulary): TraceJson {
  const { id, temperature, sample, k, origin, parent, end, provenance, missing, context, text } = trace;
  return {
    id,
    prompt_id: prompt.id,
    prompt: prompt.text,
    family: prompt.family,
    temperature,
    sample,
    model: provenance.model,
    k,
    origin,
    parent,
    end,
    provenance,
    missing,
    context_text: context,
    text,
    steps: trace.steps.map((step) => stepJson(step, k, vocabulary)),
  };
}

export function traceLine(...given: Parameters<typeof traceJson>): string {
  return `${JSON.stringify(traceJson(...given))}\n`;
}
