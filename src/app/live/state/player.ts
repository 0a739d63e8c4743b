// The transport: the same buttons move through what has been written, and write more where it ends.

import type { PromptEntry } from "../../../study/manifest.ts";
import type { Study } from "../../../study/reader.ts";
import { lastSampler } from "../../../trace/sampler.ts";
import { errorMessage } from "../../../util/errors.ts";
import { followLane, useView } from "../../navigation.ts";
import { queryClient, tracesQuery, vocabularyQuery } from "../../queries.ts";
import { canGrow, type Run, runLength } from "./run.ts";
import { FULL_SPEED, isBusy, useLive } from "./store.ts";
import { begin, halt, keepPace } from "./task.ts";
import { budget, goOn, submit } from "./writing.ts";

/** Tokens a second of a replay at full speed: about what a small model writes. */
const FASTEST_REPLAY = 16;

const followNewest = () => followLane(useView.getState().trace);

function show(run: Run, length: number): void {
  useLive.setState({ shown: length < runLength(run) ? Math.max(1, length) : undefined });
}

export const pause = () => halt("paused");

/** Plays what has been written, from where it was wound back to or else from its start. This needs no model. */
export async function replay(from = 1): Promise<void> {
  const signal = begin("replaying");
  const { run } = useLive.getState();
  if (!run) return halt();
  followNewest();
  show(run, from);
  try {
    for (let { shown } = useLive.getState(); shown !== undefined; { shown } = useLive.getState()) {
      await keepPace(performance.now(), Math.min(FASTEST_REPLAY, useLive.getState().pace), signal);
      show(run, shown + 1);
    }
    pause();
  } catch (error) {
    if (!signal.aborted) throw error;
  }
}

export function playOrPause(): void {
  const state = useLive.getState();
  const { run, shown } = state;
  if (state.status === "opening") return;
  if (isBusy(state)) pause();
  else if (!run) submit();
  else if (shown !== undefined || !run.traces.some(canGrow)) replay(shown);
  else {
    followNewest();
    goOn();
  }
}

/** One token forwards or back. */
export function step(by: 1 | -1): void {
  const { status } = useLive.getState();
  if (status === "opening") return;
  if (by > 0 && (status === "writing" || status === "loading") && budget.turns < FULL_SPEED) return void budget.turns++;
  pause();
  const { run, shown } = useLive.getState();
  if (!run) return void (by > 0 && submit(1));
  followNewest();
  if (by < 0 || shown !== undefined) show(run, (shown ?? runLength(run)) + by);
  else goOn(1);
}

/** Puts a run on screen once it has been read, unless something else has been asked for by then. */
export async function openRun(read: () => Promise<Run>, shown?: number): Promise<boolean> {
  const signal = begin("opening");
  try {
    const run = await read();
    if (signal.aborted) return false;
    useLive.setState({ status: "paused", run, heat: {}, speed: undefined, draft: run.prompt.text ?? "" });
    // A run that goes on keeps its own cut.
    const growing = run.key ? run.traces.find(canGrow) : undefined;
    if (growing) {
      const { temperature, ...truncation } = lastSampler(growing);
      useLive.setState({ truncation });
    }
    show(run, shown ?? FULL_SPEED);
    followLane(undefined);
    return true;
  } catch (error) {
    if (!signal.aborted)
      useLive.setState({
        status: "idle",
        fault: { title: "This could not be opened.", detail: errorMessage(error), ways: [] },
      });
    return false;
  }
}

/** Takes the run off the screen. The browser keeps it. */
export function closeRun(): void {
  halt();
  useLive.setState({ run: undefined, shown: undefined, fault: undefined });
  followLane(undefined);
}

/** Opens a prompt of a study at its first token. */
export function openRecording(study: Study, prompt: PromptEntry): Promise<boolean> {
  return openRun(async () => {
    const [traces, vocabulary] = await Promise.all([
      queryClient.query(tracesQuery(study, prompt)),
      queryClient.query(vocabularyQuery(study)),
    ]);
    return { prompt, traces, vocabulary };
  }, 1);
}

/** While tokens arrive by themselves: how many each second. */
export function currentPace({ status, pace }: ReturnType<typeof useLive.getState>): number | undefined {
  if (status === "replaying") return Math.min(FASTEST_REPLAY, pace);
  return status === "writing" && budget.turns === FULL_SPEED ? pace : undefined;
}
