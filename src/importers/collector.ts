import type { StudyWriter } from "../study/writer.ts";
import { isSample, modelId, startingCondition } from "../trace/condition.ts";
import type { Prompt, Trace } from "../trace/trace.ts";
import { quote } from "../util/errors.ts";
import { count } from "../util/format.ts";

/** The paper has 500 prompts, each with three traces. A prompt's traces are held and shown together. */
export const LIMITS = { prompts: 100_000, "traces of one prompt": 1000, temperatures: 100, conditions: 1000 };

export function checkLimit(name: keyof typeof LIMITS, size: number): void {
  if (size > LIMITS[name]) throw new Error(`a study may have up to ${count(LIMITS[name])} ${name}`);
}

/** What two traces say of their prompt, put together. */
export function mergePrompt(known: Prompt | undefined, prompt: Prompt): Prompt {
  for (const field of ["text", "family"] as const) {
    if (known?.[field] && prompt[field] && known[field] !== prompt[field]) {
      throw new Error(`prompt ${quote(prompt.id)} had another ${field} earlier`);
    }
  }
  return { id: prompt.id, text: known?.text ?? prompt.text, family: known?.family ?? prompt.family };
}

/** Takes traces in any order and checks them against each other, holding one prompt's at a time. */
export class TraceCollector {
  private readonly prompts = new Map<string, Prompt & { traces: number }>();
  /** By id: its prompt, and where it was read for each model that has it. */
  private readonly seen = new Map<string, { prompt: string; places: Map<string, string> }>();
  private readonly conditions = new Set<string>();
  private readonly parents = new Map<string, string>();
  private readonly temperatures = new Set<number>();
  private pending: Trace[] = [];
  size = 0;

  constructor(private readonly writer: StudyWriter) {}

  readonly has = (traceId: string, model = "") => this.seen.get(traceId)?.places.has(model) ?? false;

  async add({ prompt, trace }: { prompt: Prompt; trace: Trace }, place: string): Promise<void> {
    const { prompts, temperatures, conditions } = this;
    const model = modelId(trace.provenance);
    const seen = this.seen.get(trace.id) ?? { prompt: prompt.id, places: new Map<string, string>() };
    const first = seen.prompt === prompt.id ? seen.places.get(model) : [...seen.places.values()][0];
    if (first) {
      throw new Error(
        `duplicate trace ${quote(trace.id)}, first seen at ${first}; another sample needs its own "sample" or "id"`,
      );
    }
    seen.places.set(model, place);
    this.seen.set(trace.id, seen);
    this.size++;
    if (trace.parent) this.parents.set(trace.parent.id, place);
    const traces = (prompts.get(prompt.id)?.traces ?? 0) + 1;
    prompts.set(prompt.id, { ...mergePrompt(prompts.get(prompt.id), prompt), traces });
    if (isSample(trace)) {
      const { id, sampler } = startingCondition(trace);
      temperatures.add(sampler.temperature);
      conditions.add(id);
    }
    checkLimit("prompts", prompts.size);
    checkLimit("traces of one prompt", traces);
    checkLimit("temperatures", temperatures.size);
    checkLimit("conditions", conditions.size);
    if (trace.promptId !== this.pending[0]?.promptId) await this.flush();
    this.pending.push(trace);
  }

  async close(): Promise<void> {
    for (const [id, place] of this.parents) {
      if (!this.seen.has(id)) throw new Error(`${place}: its parent ${quote(id)} is in none of the files`);
    }
    await this.flush();
  }

  /** An id that several models share gains the model in each of its traces, whichever came first. */
  private readonly tellModelsApart = (trace: Trace): Trace => {
    const rename = (id: string) =>
      (this.seen.get(id)?.places.size ?? 0) > 1 ? `${id},model=${modelId(trace.provenance)}` : id;
    const { id, parent } = trace;
    return { ...trace, id: rename(id), parent: parent && { ...parent, id: rename(parent.id) } };
  };

  private async flush(): Promise<void> {
    const prompt = this.prompts.get(this.pending[0]?.promptId);
    if (prompt) await this.writer.add(prompt, this.pending, (all) => all.map(this.tellModelsApart));
    this.pending = [];
  }
}
