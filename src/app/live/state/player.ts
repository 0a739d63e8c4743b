// The transport: the same buttons move through what has been written, and write more where it ends.

import { readFraming } from "../../../trace/framing.ts";
import { errorMessage, withErrorContext } from "../../../util/errors.ts";
import type { Environment } from "./environment.ts";
import type { Keeper } from "./keeper.ts";
import { newKey, type Run, runLength } from "./run.ts";
import { readRunFile } from "./run-file.ts";
import { FULL_SPEED, isAtEnd, isBusy, type LiveStore, replayPace } from "./state.ts";
import type { Tasks } from "./tasks.ts";
import type { Writer } from "./writer.ts";

export function createPlayer(store: LiveStore, tasks: Tasks, writer: Writer, keeper: Keeper, environment: Environment) {
  const { getState, setState } = store;
  const { begin, halt, keepPace } = tasks;
  const { goOn, submit } = writer;
  const { clock, chosen, followLane } = environment;
  const followNewest = () => followLane(chosen().trace);
  const breathe = () => clock.sleep(0);

  function show(run: Run, length: number): void {
    setState({ shown: length < runLength(run) ? Math.max(1, length) : undefined });
  }

  const pause = () => halt("paused");

  /** Plays what has been written, from where it was wound back to or else from its start. This needs no model. */
  async function replay(from = 1): Promise<void> {
    const signal = begin("replaying");
    const { run } = getState();
    if (!run) return halt();
    followNewest();
    show(run, from);
    for (let { shown } = getState(); shown !== undefined; { shown } = getState()) {
      await keepPace(clock.now(), replayPace(getState()));
      if (signal.aborted) return;
      show(run, shown + 1);
    }
    pause();
  }

  function playOrPause(): void {
    const state = getState();
    const { run, shown } = state;
    if (state.status === "opening") return;
    if (isBusy(state)) pause();
    else if (!run) submit();
    else if (shown !== undefined || isAtEnd(state)) replay(shown);
    else {
      followNewest();
      goOn();
    }
  }

  /** One token forwards or back. */
  function step(by: 1 | -1): void {
    const { status, turns } = getState();
    if (status === "opening") return;
    if (by > 0 && (status === "writing" || status === "loading") && turns < FULL_SPEED)
      return void setState({ turns: turns + 1 });
    pause();
    const { run, shown } = getState();
    if (!run) return void (by > 0 && submit(1));
    followNewest();
    if (by < 0 || shown !== undefined) show(run, (shown ?? runLength(run)) + by);
    else goOn(1);
  }

  /** Stops with the token at `position` as the newest. */
  function windTo(position: number): void {
    pause();
    const { run } = getState();
    if (run) show(run, position + 1);
  }

  /** Puts a run on screen once it has been read, unless something else has been asked for by then. */
  async function openRun(read: () => Promise<Run>, shown?: number): Promise<boolean> {
    const signal = begin("opening");
    try {
      const run = await read();
      if (signal.aborted) return false;
      const asked = { draft: run.prompt.text ?? "", framing: readFraming(run.traces[0].provenance) };
      setState({ status: "paused", run, turned: {}, speed: undefined, ...asked });
      show(run, shown ?? FULL_SPEED);
      followLane(undefined);
      return true;
    } catch (error) {
      const fault = { title: "This could not be opened.", detail: errorMessage(error), ways: [] };
      if (!signal.aborted) setState({ status: "idle", fault });
      return false;
    }
  }

  /** Takes the run off the screen. The browser keeps it. */
  function closeRun(): void {
    halt();
    setState({ run: undefined, shown: undefined, fault: undefined });
    followLane(undefined);
  }

  const openSaved = (key: string, shown?: number) => openRun(() => keeper.open(key), shown);

  const openFile = (file: File) =>
    openRun(async () => {
      const run = await withErrorContext(file.name, () => readRunFile(file, newKey(), breathe));
      keeper.keepSoon(run);
      return run;
    });

  /** Winds a run that has nothing left to show back to its first token. */
  function rewindIfFinished(): void {
    const state = getState();
    if (state.run && isAtEnd(state) && !isBusy(state)) show(state.run, 1);
  }

  return { rewindIfFinished, pause, replay, playOrPause, step, windTo, openRun, openSaved, openFile, closeRun };
}
