import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, expect, test, vi } from "vitest";
import { mean } from "../src/math/aggregates.ts";
import { divergence } from "../src/math/divergence.ts";
import { cli, contentsOf, parseLines, run, startCli } from "./support/cli.ts";
import { CHECKPOINT, ROOT, scratch, scratchFile } from "./support/paths.ts";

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

/** The KL of one step's logits from another's, over the candidates that both name. */
function compareSteps(drawn, read): number {
  const shared = drawn.ids.filter((id) => read.ids.includes(id));
  const pick = ({ ids, logits }) => Float32Array.from(shared, (id) => logits[ids.indexOf(id)]);
  return divergence(pick(drawn), pick(read));
}

test("`score` agrees with the capture on a captured trace's own tokens", async () => {
  const [jsonl, scored] = [await run(["export", whole]), join(scratch(), "scored")];
  await run(["score", "--model", CHECKPOINT, "--texts", scratchFile(jsonl), "--out", scored]);
  const read = new Map(parseLines(await run(["export", scored])).map(({ id, steps }) => [id, steps]));
  const divergences = parseLines(jsonl).flatMap(({ id, steps }) => {
    // A hot text can be cut into other tokens than were drawn, and from there on the two have other contexts.
    const parting = steps.findIndex((step, i) => step.id !== read.get(id)[i]?.id);
    return steps.slice(0, parting < 0 ? undefined : parting).map((step, i) => compareSteps(step, read.get(id)[i]));
  });
  console.log(
    `score: mean KL ${mean(divergences)}, at most ${Math.max(...divergences)}, at ${divergences.length} positions`,
  );
  expect(divergences.length).toBeGreaterThan(150);
  // Tokens that are read together round differently from tokens that are read one by one.
  expect(mean(divergences)).toBeLessThan(0.01);
});
