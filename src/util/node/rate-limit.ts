import { HttpError } from "./json-request.ts";

/** For a service that names no wait, or too short a one. Five such pauses outlast a limit that is counted by the minute. */
const FIRST_PAUSE_MS = 2000;
const LONGEST_PAUSE_MS = 60_000;
/** A timer overflows past this. */
const LONGEST_TIMER_MS = 2 ** 31 - 1;

export type OnWait = (cause: Error, ms: number) => void;

/** Holds back all the requests to a service whenever it tells one of them to wait. */
export class RateLimit {
  private resumeAt = 0;
  /** Goes up with each pause, so that requests which were refused together count as one refusal. */
  private round = 0;
  private readonly running = new Set<{ round: number }>();
  /** Pauses in a row after which nothing got through. */
  private fruitless = 0;

  /** It gives up after more than `patience` fruitless pauses. */
  constructor(
    private readonly patience: number,
    private readonly onWait: OnWait,
  ) {}

  /** Sends a request when there is no pause, and again for as long as it meets the limit. */
  async run<T>(send: () => Promise<T>): Promise<T> {
    for (;;) {
      await this.waitOutPause();
      const request = { round: this.round };
      this.running.add(request);
      try {
        const reply = await send();
        this.fruitless = 0;
        return reply;
      } catch (error) {
        if (!(error instanceof HttpError) || error.isQuotaSpent) throw error;
        if (error.status >= 500 && error.retryAfterMs) this.pause(error, error.retryAfterMs);
        if (error.status !== 429) throw error;
        this.meetLimit(error, request.round);
      } finally {
        this.running.delete(request);
      }
    }
  }

  private meetLimit(error: HttpError, round: number): void {
    const { retryAfterMs } = error;
    if (round === this.round) {
      // A request that was let in before the last pause is still being answered, which is progress too.
      const isServing = [...this.running].some((other) => other.round < round);
      this.fruitless = isServing ? 0 : this.fruitless + 1;
      this.round++;
    }
    if (this.fruitless > Math.max(1, this.patience)) throw error;
    const backoff = Math.min(FIRST_PAUSE_MS * 2 ** Math.max(0, this.fruitless - 1), LONGEST_PAUSE_MS);
    this.pause(error, retryAfterMs && this.fruitless <= 1 ? retryAfterMs : Math.max(backoff, retryAfterMs ?? 0));
  }

  private pause(cause: Error, ms: number): void {
    this.resumeAt = Math.max(this.resumeAt, Date.now() + ms);
    this.onWait(cause, ms);
  }

  private async waitOutPause(): Promise<void> {
    while (Date.now() < this.resumeAt) {
      await new Promise((resolve) => setTimeout(resolve, Math.min(this.resumeAt - Date.now(), LONGEST_TIMER_MS)));
    }
  }
}
