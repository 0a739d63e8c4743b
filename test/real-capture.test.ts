import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, expect, test, vi } from "vitest";
import { cli, contentsOf, parseLines, run, startCli } from "./support/cli.ts";
import { CHECKPOINT, ROOT, scratch } from "./support/paths.ts";

const PROMPTS = join(ROOT, "prompts/prompts.jsonl");
const SIZES = ["--limit", "3", "--max-new-tokens", "40", "--batch-size", "2"];
const capture = (out: string) => ["capture", "--model", CHECKPOINT, "--prompts", PROMPTS, "--out", out, ...SIZES];

function countTraces(study: string): number {
  const path = join(study, "study.json");
  return existsSync(path)
    ? JSON.parse(readFileSync(path, "utf8")).prompts.reduce((sum, one) => sum + one.traces, 0)
    : 0;
}

const whole = join(scratch(), "whole");
beforeAll(() => run(capture(whole)));

test("killed and run again, a capture on the real model keeps what had ended and comes to the same study", async () => {
  const killed = join(scratch(), "killed");
  const { child, done } = startCli(capture(killed));
  await vi.waitUntil(() => countTraces(killed) >= 4, { timeout: 120_000, interval: 10 });
  child.kill("SIGKILL");
  await done;
  const kept = countTraces(killed);
  expect(kept).toBeLessThan(9);
  expect(parseLines(await run(["export", killed]))).toHaveLength(kept);

  writeFileSync(join(killed, "traces", `${"0".repeat(16)}.parquet.partial`), "half a file");
  expect((await cli(capture(killed))).stderr).toContain(`Captured ${9 - kept} traces`);
  expect(contentsOf(killed)).toEqual(contentsOf(whole));
});
