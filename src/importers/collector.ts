import type { StudyWriter } from "../study/writer.ts";
import { isSample } from "../trace/condition.ts";
import type { Prompt, Trace } from "../trace/trace.ts";
import { quote } from "../util/errors.ts";
import { count } from "../util/format.ts";

/** The paper has 500 prompts, each with three traces. A prompt's traces are held and shown together. */
const LIMITS = { prompts: 100_000, "traces of one prompt": 1000, temperatures: 100 };

function checkLimit(name: keyof typeof LIMITS, size: number): void {
  if (size > LIMITS[name]) throw new Error(`a study may have up to ${count(LIMITS[name])} ${name}`);
}

/** What two traces say of their prompt, put together. */
function mergePrompt(known: Prompt | undefined, prompt: Prompt): Prompt {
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
  private readonly places = new Map<string, string>();
  private readonly parents = new Map<string, string>();
  private readonly temperatures = new Set<number>();
  private pending: Trace[] = [];

  constructor(private readonly writer: StudyWriter) {}

  get size(): number {
    return this.places.size;
  }

  readonly has = (traceId: string) => this.places.has(traceId);

  async add({ prompt, trace }: { prompt: Prompt; trace: Trace }, place: string): Promise<void> {
    const { places, prompts, temperatures } = this;
    if (places.has(trace.id)) {
      throw new Error(`duplicate trace ${quote(trace.id)}, first seen at ${places.get(trace.id)}`);
    }
    places.set(trace.id, place);
    if (trace.parent) this.parents.set(trace.parent.id, place);
    const traces = (prompts.get(prompt.id)?.traces ?? 0) + 1;
    prompts.set(prompt.id, { ...mergePrompt(prompts.get(prompt.id), prompt), traces });
    if (isSample(trace)) temperatures.add(trace.temperature);
    checkLimit("prompts", prompts.size);
    checkLimit("traces of one prompt", traces);
    checkLimit("temperatures", temperatures.size);
    if (trace.promptId !== this.pending[0]?.promptId) await this.flush();
    this.pending.push(trace);
  }

  async close(): Promise<void> {
    for (const [id, place] of this.parents) {
      if (!this.has(id)) throw new Error(`${place}: its parent ${quote(id)} is in none of the files`);
    }
    await this.flush();
  }

  private async flush(): Promise<void> {
    const prompt = this.prompts.get(this.pending[0]?.promptId);
    if (prompt) await this.writer.add(prompt, this.pending);
    this.pending = [];
  }
}
