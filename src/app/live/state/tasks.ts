// Live does one thing at a time. A task that has been halted changes nothing more, so two runs never mix.
import { explain } from "../model/faults.ts";
import type { Model, ModelRequest } from "../model/model.ts";
import type { Environment } from "./environment.ts";
import type { Keeper } from "./keeper.ts";
import { closeTrace, type Run } from "./run.ts";
import { addWarning, isBusy, type LiveState, type LiveStore } from "./state.ts";

/** A page that is closed gets no time to store anything, so a run is kept this often while it grows. */
const CHECKPOINT_MS = 2000;

type RunChange = Partial<LiveState> & { run: Run };

interface ModelTask extends Pick<ModelRequest, "author" | "reload"> {
  status: "writing" | "scoring" | "measuring";
  /** Tries again after a fault. */
  retry(): void;
  work(model: Model, signal: AbortSignal): Promise<unknown>;
}

const closeRun = (run: Run): Run => ({ ...run, traces: run.traces.map(closeTrace) });

export type Tasks = ReturnType<typeof createTasks>;

export function createTasks({ getState, setState }: LiveStore, keeper: Keeper, environment: Environment) {
  const { openModel, clock, redrawMs, chosen } = environment;
  let current = new AbortController();
  let lastChosen = chosen();
  /** What has been written since the last drawing. */
  let undrawn: RunChange | undefined;
  /** Set while the task has changed the run. */
  let nextCheckpoint: number | undefined;

  function draw(): void {
    if (undrawn) setState(undrawn);
    undrawn = undefined;
  }

  /** Shows a run that has changed. */
  function publish(change: RunChange, atOnce = true): void {
    if (!atOnce && !undrawn) clock.sleep(redrawMs).then(draw);
    undrawn = change;
    if (clock.now() >= (nextCheckpoint ?? 0)) {
      nextCheckpoint = clock.now() + CHECKPOINT_MS;
      keeper.keepSoon(closeRun(change.run));
    }
    if (atOnce) draw();
  }

  /** Takes effect at once: a step that the worker is still computing is dropped when it arrives. */
  function halt(status: "idle" | "paused" = "idle"): void {
    current.abort();
    draw();
    let { run } = getState();
    if (run && nextCheckpoint) {
      run = closeRun(run);
      keeper.keepSoon(run);
    }
    nextCheckpoint = undefined;
    setState({ run, status, progress: undefined });
  }

  function begin(status: LiveState["status"]): AbortSignal {
    halt();
    current = new AbortController();
    setState({ status, fault: undefined });
    return current.signal;
  }

  /** Runs a task on the chosen model, and says whether it came to its end. A fault keeps the text so far. */
  async function withModel({ status, retry, work, ...request }: ModelTask): Promise<boolean> {
    const signal = begin(status);
    const { choice, device } = chosen();
    let model: Model | undefined;
    try {
      model = await openModel({
        ...request,
        choice,
        device,
        signal,
        onProgress: (progress) => signal.aborted || setState({ status: "loading", progress }),
        onWarning: (warning) => setState(addWarning(warning)),
      });
      signal.throwIfAborted();
      setState({ status, progress: undefined });
      await work(model, signal);
      signal.throwIfAborted();
      halt("paused");
      return true;
    } catch (error) {
      if (signal.aborted) return false;
      halt();
      setState({ fault: { ...explain(error, model?.device), retry } });
      return false;
    }
  }

  /** Waits out what is left of a token's turn, which began at `start`. */
  async function keepPace(start: number, pace: number): Promise<void> {
    const left = start + 1000 / pace - clock.now();
    if (left > 0) await clock.sleep(left);
  }

  /** A model may go on loading and writing while the visitor looks at another page, but not once another is chosen. */
  function noteChoice(): void {
    const { choice, device } = lastChosen;
    lastChosen = chosen();
    if ((lastChosen.choice !== choice || lastChosen.device !== device) && isBusy(getState())) halt();
  }

  function keepNow(): void {
    const run = undrawn?.run ?? getState().run;
    if (run && nextCheckpoint) keeper.keepSoon(closeRun(run));
    keeper.flush();
  }

  return { publish, halt, begin, withModel, keepPace, noteChoice, keepNow };
}
