import { LogitLevels } from "../../math/distribution.ts";
import { defaultTraceId } from "../../trace/condition.ts";
import { checkPromptText, checkTemperature } from "../../trace/limits.ts";
import { withoutPath } from "../../trace/provenance.ts";
import { keptAt, samplingByPosition, truncates } from "../../trace/sampler.ts";
import { spellText } from "../../trace/text.ts";
import { headSizeFor, type Prompt, type Trace } from "../../trace/trace.ts";
import { withErrorContext } from "../../util/errors.ts";
import { validate } from "../../util/validate.ts";
import { stepSchema, type TraceJson, traceSchema } from "./schema.ts";
import { readStep, type StepContext } from "./step.ts";

export interface ReadOptions extends Pick<StepContext, "vocabulary" | "spellToken"> {
  /** These two serve a trace that does not state them. */
  temperature?: number;
  values?: NonNullable<TraceJson["values"]>;
}

export class NoTemperature extends Error {
  constructor() {
    super(`"temperature": missing; state it, or give --temperature`);
  }
}

/** One record of trace JSONL. */
export function readTraceJson(record: unknown, options: ReadOptions): { prompt: Prompt; trace: Trace } {
  const json = validate(traceSchema, record);
  const temperature = json.temperature ?? options.temperature;
  if (temperature === undefined) throw new NoTemperature();
  checkTemperature(temperature);
  if (json.steps.length === 0) throw new Error(`"steps" is empty`);

  const fullVocabulary = json.full_vocabulary ?? false;
  const k = json.k ?? (fullVocabulary ? headSizeFor(temperature) : undefined);
  const tempered = (json.values ?? options.values) === "tempered";
  const { vocabulary, spellToken } = options;
  const context: StepContext = {
    vocabulary,
    spellToken,
    k,
    fullVocabulary,
    tempered,
    hasGaps: !!json.missing?.positions,
    sampler: { temperature },
    unknowns: 0,
  };
  const steps = json.steps.map((given, i) =>
    withErrorContext(`step ${i}`, () => {
      const step = validate(stepSchema, given);
      context.sampler = step.sampler ?? context.sampler;
      return readStep(step, context);
    }),
  );
  // Only the tail tells where a cut falls, and a reader of the head alone does without the tail.
  const scratch = new LogitLevels();
  for (const [i, sampling] of samplingByPosition({ temperature, steps }).entries()) {
    if (truncates(sampling) && steps[i].tail) steps[i].kept = keptAt(steps[i], sampling, scratch);
  }
  const missing = {
    values: (json.missing?.values ?? 0) + context.unknowns || undefined,
    positions: json.missing?.positions || undefined,
  };
  const provenance: Trace["provenance"] = { ...(json.model && { model: withoutPath(json.model) }), ...json.provenance };
  if (tempered && temperature > 0) provenance.doubts = [provenance.doubts ?? [], "untempered"].flat();
  const sample = json.sample ?? undefined;
  const end = json.end ?? undefined;
  const text = typeof json.prompt === "string" ? checkPromptText(json.prompt) : undefined;
  return {
    prompt: { id: json.prompt_id, text, family: json.family || undefined },
    trace: {
      id: json.id ?? defaultTraceId(json.prompt_id, { ...steps[0].sampler, temperature }, sample),
      promptId: json.prompt_id,
      temperature,
      ...(sample !== undefined && { sample }),
      k,
      origin: json.origin ?? "sampled",
      parent: json.parent ?? undefined,
      end,
      ...(json.context_text && { context: json.context_text }),
      text: json.text ?? spellText({ steps, end }),
      provenance,
      ...((missing.values || missing.positions) && { missing }),
      steps,
    },
  };
}
