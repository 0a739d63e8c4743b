import { SingleBar } from "cli-progress";
import type { ByteProgress } from "../progress.ts";

/** A bar on standard error. In a log it prints a line every ten seconds. */
export function progressBar(format: string): SingleBar {
  return new SingleBar({
    format,
    stream: process.stderr,
    barsize: 24,
    noTTYOutput: true,
    notTTYSchedule: 10_000,
    linewrap: true,
  });
}

/** Prints a line on standard error, in place of any bar. The bar comes back below it. */
export function printOverBar(line: string): void {
  console.error(process.stderr.isTTY ? `\r\x1b[K${line}` : line);
}

const STAGES: Record<string, string> = { download: "Downloading", convert: "Converting" };

/** Shows a bar for each stage that `work` reports. */
export async function withByteProgress<T>(work: (report: (progress: ByteProgress) => void) => Promise<T>): Promise<T> {
  let bar: SingleBar | undefined;
  let current: string | undefined;
  try {
    return await work(({ stage, done, total }) => {
      if (stage !== current) {
        bar?.stop();
        bar = progressBar(`${STAGES[stage]} {bar} {value}/{total} MB`);
        bar.start(Math.ceil(total / 1e6), 0);
        current = stage;
      }
      bar?.update(Math.ceil(done / 1e6));
    });
  } finally {
    bar?.stop();
  }
}

export function duration(seconds: number): string {
  if (!Number.isFinite(seconds)) return "?";
  const minutes = Math.round(seconds / 60);
  if (seconds < 90) return `${Math.round(seconds)} s`;
  return minutes < 90 ? `${minutes} min` : `${Math.floor(minutes / 60)} h ${minutes % 60} min`;
}
