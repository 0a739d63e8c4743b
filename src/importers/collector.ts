import { sum } from "d3-array";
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

/** Traces wait in memory up to about this size, so that most prompts are written once in whatever order they come. */
const MOST_WAITING_BYTES = 64e6;

const estimateBytes = ({ steps }: Trace) =>
  sum(steps, ({ head, ids, names }) => 1500 + head.byteLength + ids.byteLength + 60 * Object.keys(names ?? {}).length);

/** Takes traces in any order, checks them against each other, and writes them. */
export class TraceCollector {
  private readonly prompts = new Map<string, Prompt & { traces: number }>();
  /** By id: its prompt, and where it was read for each model that has it. */
  private readonly seen = new Map<string, { prompt: string; places: Map<string, string> }>();
  private readonly conditions = new Set<string>();
  private readonly parents = new Map<string, string>();
  private readonly temperatures = new Set<number>();
  /** By prompt id. */
  private readonly waiting = new Map<string, Trace[]>();
  private waitingBytes = 0;
  private readonly written = new Set<string>();
  /** The prompts that came again after they were written, whose parts are joined at the end. */
  private readonly inParts = new Set<string>();
  size = 0;

  constructor(
    private readonly writer: StudyWriter,
    private readonly mostWaitingBytes = MOST_WAITING_BYTES,
  ) {}

  get promptCount(): number {
    return this.prompts.size;
  }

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
    const own = this.waiting.get(prompt.id) ?? [];
    own.push(trace);
    this.waiting.set(prompt.id, own);
    this.waitingBytes += estimateBytes(trace);
    if (this.waitingBytes > this.mostWaitingBytes) await this.makeRoom(prompt.id);
  }

  async close(): Promise<void> {
    for (const [id, place] of this.parents) {
      if (!this.seen.has(id)) throw new Error(`${place}: its parent ${quote(id)} is in none of the files`);
    }
    for (const id of new Set([...this.waiting.keys(), ...this.inParts])) await this.write(id, false);
  }

  /** An id that several models share gains the model in each of its traces, whichever came first. */
  private readonly tellModelsApart = (trace: Trace): Trace => {
    const rename = (id: string) =>
      (this.seen.get(id)?.places.size ?? 0) > 1 ? `${id},model=${modelId(trace.provenance)}` : id;
    const { id, parent } = trace;
    return { ...trace, id: rename(id), parent: parent && { ...parent, id: rename(parent.id) } };
  };

  /** Writes what has waited longer than the `current` prompt, of which more is likely to come. So prompts keep their order. */
  private async makeRoom(current: string): Promise<void> {
    for (const id of this.waiting.keys()) {
      if (id === current) break;
      await this.write(id, this.written.has(id));
    }
  }

  private async write(id: string, asPart: boolean): Promise<void> {
    const prompt = this.prompts.get(id) ?? { id };
    const traces = this.waiting.get(id) ?? [];
    this.waiting.delete(id);
    this.waitingBytes -= sum(traces, estimateBytes);
    this.written.add(id);
    if (asPart) this.inParts.add(id);
    await (asPart
      ? this.writer.addPart(prompt, traces.map(this.tellModelsApart))
      : this.writer.add(prompt, traces, (all) => all.map(this.tellModelsApart)));
  }
}
