import type { Failure, Manifest } from "../study/manifest.ts";
import type { StudyWriter } from "../study/writer.ts";
import { compareConditions, startingCondition } from "../trace/condition.ts";
import type { Prompt, Trace } from "../trace/trace.ts";
import { appendToJournal, clearJournal } from "./journal.ts";
import type { Turn } from "./source.ts";

/**
 * Saving rewrites a prompt's whole file, so traces wait until they would add this share to it. All the writing then
 * grows in step with the study, and a kill loses under a fifth of a prompt's finished traces.
 */
const LEAST_GROWTH = 1 / 4;

/** One order, whichever trace ended first, so that an interrupted capture comes to the same files. */
const compareTraces = (a: Trace, b: Trace) =>
  compareConditions(startingCondition(a), startingCondition(b)) || (a.sample ?? 0) - (b.sample ?? 0);

/** Saves traces as they end, in a commit where one is due, and otherwise through the journal. The study lists a failure until its trace is there. */
export class TraceSaver {
  private readonly stored: Map<string, number>;
  /** The traces still to come, by prompt id. */
  private readonly due = new Map<string, number>();
  private readonly waiting = new Map<Prompt, Trace[]>();
  private readonly failures: Map<string | undefined, Failure>;

  constructor(
    private readonly folder: string,
    private readonly writer: StudyWriter,
    { prompts, failed = [] }: Manifest,
    jobs: { prompt: Prompt }[],
  ) {
    this.stored = new Map(prompts.map(({ id, traces }) => [id, traces]));
    this.failures = new Map(failed.map((failure) => [failure.trace, failure]));
    for (const { prompt } of jobs) this.due.set(prompt.id, (this.due.get(prompt.id) ?? 0) + 1);
  }

  async take({ ended, failed = [] }: Pick<Turn, "ended" | "failed">): Promise<void> {
    for (const { prompt, trace } of ended) {
      this.waiting.set(prompt, [...(this.waiting.get(prompt) ?? []), trace]);
      this.due.set(prompt.id, (this.due.get(prompt.id) ?? 0) - 1);
    }
    for (const failure of failed) this.failures.set(failure.trace, failure);
    const ready = [...new Set(ended.map(({ prompt }) => prompt))].filter((prompt) => this.isReady(prompt));
    if (ready.length + failed.length === 0) return;
    for (const prompt of ready) await this.write(prompt);
    if (this.writer.isCommitDue) return this.commit();
    await appendToJournal(this.folder, { ...this.writer.describePrompts(ready.map(({ id }) => id)), failed });
  }

  /** Saves all that still waits, and commits. */
  async flush(): Promise<void> {
    for (const prompt of [...this.waiting.keys()]) await this.write(prompt);
    await this.commit();
  }

  private isReady(prompt: Prompt): boolean {
    const waiting = this.waiting.get(prompt)?.length ?? 0;
    return this.due.get(prompt.id) === 0 || waiting >= LEAST_GROWTH * (this.stored.get(prompt.id) ?? 0);
  }

  private async write(prompt: Prompt): Promise<void> {
    const traces = this.waiting.get(prompt) ?? [];
    this.waiting.delete(prompt);
    await this.writer.add(prompt, traces, (all) => all.sort(compareTraces));
    this.stored.set(prompt.id, (this.stored.get(prompt.id) ?? 0) + traces.length);
    for (const { id } of traces) this.failures.delete(id);
  }

  private async commit(): Promise<void> {
    this.writer.setFailed([...this.failures.values()]);
    await this.writer.commit();
    await clearJournal(this.folder);
  }
}
