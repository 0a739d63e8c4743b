import { least } from "d3";

export interface Turn {
  /** How far off the screen its result will show, in pixels. */
  measureDistance(): number;
  /** A job that is given up before its turn never runs. */
  signal?: AbortSignal;
}

/** Gives a function that runs jobs one at a time, and always next the one whose result is nearest to the screen. */
export function makeJobQueue(nextFrame: () => Promise<unknown> = () => new Promise(requestAnimationFrame)) {
  const waiting = new Set<Turn & { run(): Promise<void> }>();
  let isWorking = false;

  async function work(): Promise<void> {
    let wasInView = false;
    while (true) {
      for (const job of waiting) if (job.signal?.aborted) waiting.delete(job);
      const next = least(waiting, (job) => job.measureDistance());
      if (!next) break;
      const isInView = next.measureDistance() === 0;
      // What is in view is painted before the rest can hold it up.
      if (wasInView && !isInView) await nextFrame();
      else {
        waiting.delete(next);
        await next.run();
      }
      wasInView = isInView;
    }
    isWorking = false;
  }

  return <Result>(job: () => Promise<Result>, turn: Turn) =>
    new Promise<Result>((resolve, reject) => {
      waiting.add({ ...turn, run: () => job().then(resolve, reject) });
      // The jobs of one change all come in before the first is chosen.
      if (!isWorking) queueMicrotask(work);
      isWorking = true;
    });
}
