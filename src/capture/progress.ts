import { duration, progressBar } from "../util/node/progress-bar.ts";
import type { Turn } from "./source.ts";

/** The bar of a capture. It counts in traces, and estimates the time left from the tokens that traces have taken so far. */
export class CaptureProgress {
  tokens = 0;
  traces = 0;
  private failed = 0;
  private finishedTokens = 0;
  private readonly start = performance.now();
  private readonly bar = progressBar("Capturing {bar} {traces} traces{failed} | {rate} tokens/s | {left} left");

  constructor(
    private readonly jobs: number,
    private readonly alreadyDone: number,
    private readonly maxNewTokens: number,
  ) {
    this.bar.start(1, 0, { traces: `${alreadyDone}/${alreadyDone + jobs}`, failed: "", rate: "?", left: "?" });
  }

  get seconds(): number {
    return (performance.now() - this.start) / 1000;
  }

  advance({ tokens, inFlight, ended, failed = [] }: Turn): void {
    this.tokens += tokens;
    this.traces += ended.length;
    this.failed += failed.length;
    for (const { trace } of ended) this.finishedTokens += trace.steps.length;
    // Short traces end first, so those in flight are counted at full length.
    const committed = this.finishedTokens + inFlight * this.maxNewTokens;
    const expected = (committed / (this.traces + inFlight)) * (this.jobs - this.failed) || 1;
    const rate = this.tokens / this.seconds;
    const total = this.alreadyDone + this.jobs;
    this.bar.update((this.alreadyDone + (this.jobs * this.tokens) / expected) / total, {
      traces: `${this.alreadyDone + this.traces}/${total}`,
      failed: this.failed ? `, ${this.failed} failed` : "",
      rate: Math.round(rate),
      left: duration((expected - this.tokens) / rate),
    });
  }

  stop(): void {
    this.bar.stop();
  }
}
