import { at } from "../../core/errors.ts";
import { checkPromptText, checkTemperature } from "../../core/limits.ts";
import { textOf } from "../../core/text.ts";
import { defaultTraceId, headSizeFor, type Prompt, type Trace } from "../../core/trace.ts";
import { parseJsonLine, validate } from "../../core/validate.ts";
import { stepSchema, traceSchema } from "./schema.ts";
import { readStep, type StepContext } from "./step.ts";

export interface ReadOptions extends Pick<StepContext, "vocabulary" | "bytesOf"> {
  /** For a trace that states none. */
  temperature?: number;
}

/** Python's json module writes NaN and Infinity, which JSON lacks. */
const NON_FINITE = /[[,]\s*(NaN|-?Infinity)\s*[,\]]/;

function parseLine(line: string): unknown {
  try {
    return parseJsonLine(line);
  } catch (error) {
    const match = NON_FINITE.exec(line);
    throw match ? new Error(`column ${match.index + 2}: a logit is ${match[1]}, not a finite number`) : error;
  }
}

/** One line of trace JSONL. */
export function readTraceLine(line: string, options: ReadOptions): { prompt: Prompt; trace: Trace } {
  const json = validate(traceSchema, parseLine(line));
  const temperature = json.temperature ?? options.temperature;
  if (temperature === undefined) throw new Error(`"temperature": missing; state it, or give --temperature`);
  checkTemperature(temperature);
  if (json.steps.length === 0) throw new Error(`"steps" is empty`);

  const fullVocabulary = json.full_vocabulary ?? false;
  const k = json.k ?? (fullVocabulary ? headSizeFor(temperature) : undefined);
  const steps = json.steps.map((step, i) =>
    at(`step ${i}`, () => readStep(validate(stepSchema, step), { ...options, k, fullVocabulary })),
  );
  const end = json.end ?? undefined;
  const text = typeof json.prompt === "string" ? checkPromptText(json.prompt) : undefined;
  return {
    prompt: { id: json.prompt_id, text, family: json.family || undefined },
    trace: {
      id: json.id ?? defaultTraceId(json.prompt_id, temperature),
      promptId: json.prompt_id,
      temperature,
      k,
      origin: json.origin ?? "sampled",
      parent: json.parent ?? undefined,
      end,
      text: json.text ?? textOf({ steps, end }),
      provenance: { ...(json.model && { model: json.model }), ...json.provenance },
      steps,
    },
  };
}
