// Live does one thing at a time. A task that has been halted changes nothing more, so two runs never mix.

import type { Provenance } from "../../../trace/trace.ts";
import { pageView, useView } from "../../navigation.ts";
import { explain } from "../model/faults.ts";
import { loadedModel } from "../model/loaded-model.ts";
import { type LiveDevice, type ModelWorker, pickDevice } from "../model/model-worker.ts";
import { closeTrace, type Run } from "./run.ts";
import { keepSoon } from "./saved-runs.ts";
import { FULL_SPEED, isBusy, useLive } from "./store.ts";

/** How often a run at full speed is drawn. Wasm takes up to four cores, so with no more, drawing slows the model. */
const REDRAW_MS = navigator.hardwareConcurrency > 4 ? 60 : 300;

/** A page that is closed gets no time to store anything, so a run is kept this often while it grows. */
const CHECKPOINT_MS = 2000;

type State = ReturnType<typeof useLive.getState>;

let current = new AbortController();
/** What has been written since the last drawing. */
let undrawn: (Partial<State> & { run: Run }) | undefined;
let redraw: ReturnType<typeof setTimeout> | undefined;
let changed = false;
let nextCheckpoint = 0;

const ended = (run: Run): Run => ({ ...run, traces: run.traces.map(closeTrace) });

function draw(): void {
  clearTimeout(redraw);
  if (undrawn) useLive.setState(undrawn);
  undrawn = redraw = undefined;
}

/** Shows a run that has changed. */
export function publish(change: NonNullable<typeof undrawn>, atOnce = useLive.getState().pace < FULL_SPEED): void {
  undrawn = change;
  changed = true;
  if (performance.now() > nextCheckpoint) {
    nextCheckpoint = performance.now() + CHECKPOINT_MS;
    keepSoon(ended(change.run));
  }
  if (atOnce) draw();
  else redraw ??= setTimeout(draw, REDRAW_MS);
}

/** Takes effect at once: a step that the worker is still computing is dropped when it arrives. */
export function halt(status: "idle" | "paused" = "idle"): void {
  current.abort();
  draw();
  let { run } = useLive.getState();
  if (run && changed) {
    run = ended(run);
    keepSoon(run);
  }
  changed = false;
  nextCheckpoint = 0;
  useLive.setState({ run, status, progress: undefined });
}

export function begin(status: State["status"]): AbortSignal {
  halt();
  current = new AbortController();
  useLive.setState({ status, fault: undefined });
  return current.signal;
}

interface ModelTask {
  status: "writing" | "scoring" | "measuring";
  /** The model that has to do it, if not just any. */
  author?: Provenance;
  /** Called once the task before has been halted. */
  before?(): void;
  /** Tries again after a fault. */
  retry(): void;
  work(model: ModelWorker, signal: AbortSignal): Promise<unknown>;
}

/** Runs a task on the chosen model, and says whether it came to its end. A fault keeps the text so far. */
export async function withModel({ status, author, before, retry, work }: ModelTask): Promise<boolean> {
  const signal = begin(status);
  before?.();
  let device: LiveDevice | undefined;
  try {
    device = await pickDevice(pageView("live").device);
    signal.throwIfAborted();
    const model = await loadedModel(device, signal, author);
    signal.throwIfAborted();
    useLive.setState({ status, progress: undefined });
    await work(model, signal);
    signal.throwIfAborted();
    halt("paused");
    return true;
  } catch (error) {
    if (signal.aborted) return false;
    halt();
    useLive.setState({ fault: { ...explain(error, device), retry } });
    return false;
  }
}

/** Waits out what is left of a token's turn, which began at `start`. */
export async function keepPace(start: number, pace: number, signal: AbortSignal): Promise<void> {
  const left = start + 1000 / pace - performance.now();
  if (left > 0) await new Promise((resolve) => setTimeout(resolve, left));
  signal.throwIfAborted();
}

// A model may go on loading and writing while the visitor looks at another page, but not once another is chosen.
let chosen = pageView("live");
useView.subscribe(() => {
  const before = chosen;
  chosen = pageView("live");
  if ((chosen.model !== before.model || chosen.device !== before.device) && isBusy(useLive.getState())) halt();
});

// A hidden tab may be discarded without another word.
addEventListener("visibilitychange", () => {
  const run = undrawn?.run ?? useLive.getState().run;
  if (document.hidden && run && changed) keepSoon(ended(run), 0);
});
