import type { Tokenizer } from "../models/runtime/tokenizer.ts";
import type { Batches } from "./batches.ts";
import { type LocalModel, loadLocalModel } from "./local-model.ts";
import { type BatchTurn, writeTraces } from "./schedule.ts";
import { scoreTexts, type TextJob } from "./score-texts.ts";
import type { Job } from "./source.ts";

/** What engines are to do. An engine takes a whole share of the jobs at a time. */
export type EngineWork = { model: LocalModel; batches: Batches } & (
  | { task: "write"; shares: Job[][] }
  | { task: "score"; shares: TextJob[][] }
);

/** Loads one engine, and resolves to its turns. It does the shares whose indices `taken` gives, each once it has room. */
export async function startEngine(
  work: EngineWork,
  taken: Iterable<number>,
  tokenizer?: Tokenizer,
): Promise<AsyncGenerator<BatchTurn>> {
  const engine = await loadLocalModel(work.model, work.batches, tokenizer);
  function* takeJobs<J>(shares: J[][]) {
    for (const index of taken) yield* shares[index];
  }
  async function* takeTurns() {
    try {
      if (work.task === "score") yield* scoreTexts(engine, takeJobs(work.shares));
      else yield* writeTraces(engine, takeJobs(work.shares), work.batches.rows);
    } finally {
      await engine.dispose();
    }
  }
  return takeTurns();
}
