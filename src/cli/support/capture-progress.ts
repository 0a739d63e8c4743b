import { duration, progressBar } from "./progress.ts";

/** The bar of a capture. It counts in traces, and estimates the time left from the tokens that traces have taken so far. */
export class CaptureProgress {
  tokens = 0;
  private finished = 0;
  private finishedTokens = 0;
  private readonly start = performance.now();
  private readonly bar = progressBar("Capturing {bar} {traces} traces | {rate} tokens/s | {left} left");

  constructor(
    private readonly jobs: number,
    private readonly alreadyDone: number,
    private readonly maxNewTokens: number,
  ) {
    this.bar.start(1, 0, { traces: `${alreadyDone}/${alreadyDone + jobs}`, rate: "?", left: "?" });
  }

  get seconds(): number {
    return (performance.now() - this.start) / 1000;
  }

  /** Records a turn of `tokens` new tokens, in which traces of these lengths ended. */
  advance(tokens: number, ended: number[]): void {
    this.tokens += tokens;
    this.finished += ended.length;
    for (const length of ended) this.finishedTokens += length;
    // Short traces end first, so those in flight are counted at full length.
    const inFlight = tokens - ended.length;
    const committed = this.finishedTokens + inFlight * this.maxNewTokens;
    const expected = (committed / (this.finished + inFlight)) * this.jobs;
    const rate = this.tokens / this.seconds;
    const total = this.alreadyDone + this.jobs;
    this.bar.update((this.alreadyDone + (this.jobs * this.tokens) / expected) / total, {
      traces: `${this.alreadyDone + this.finished}/${total}`,
      rate: Math.round(rate),
      left: duration((expected - this.tokens) / rate),
    });
  }

  stop(): void {
    this.bar.stop();
  }
}
