/** The work starts once the page has settled, and comes in short slices, between which a request is answered. */
const SETTLE_MS = 100;
const SLICE_MS = 8;

/** Work that a worker does ahead, while nothing is asked of it. */
export class IdleWork {
  private timer?: ReturnType<typeof setTimeout>;

  /** Gives up any earlier work. */
  start(steps: Iterator<unknown>): void {
    const slice = () => {
      const end = performance.now() + SLICE_MS;
      while (performance.now() < end) if (steps.next().done) return;
      this.timer = setTimeout(slice);
    };
    clearTimeout(this.timer);
    this.timer = setTimeout(slice, SETTLE_MS);
  }
}
