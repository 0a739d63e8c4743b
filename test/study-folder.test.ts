import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync, truncateSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { folderStore, withStudyLock } from "../src/study/stores/node/folder.ts";
import { cli, parseLines, run } from "./support/cli.ts";
import { copyFixtureStudy, FIXTURE_STUDY, ROOT, scratch, scratchFile } from "./support/paths.ts";

test("importing an export gives the same study", async () => {
  const text = await run(["export", FIXTURE_STUDY]);
  const out = join(scratch(), "copy");
  await run(["import", scratchFile(text), "--out", out]);
  expect(await run(["export", out])).toBe(text);
});

test("slim drops names and nothing else", async () => {
  const out = join(scratch(), "slim");
  await run(["slim", FIXTURE_STUDY, "--out", out, "--ids", "3"]);
  const expected = parseLines(await run(["export", FIXTURE_STUDY]));
  for (const step of expected.flatMap((trace) => trace.steps)) {
    const kept = step.ids.map((id, i) => i < 3 || id === step.id);
    for (const field of ["ids", "tokens"]) step[field] = step[field].map((value, i) => (kept[i] ? value : null));
  }
  expect(parseLines(await run(["export", out]))).toEqual(expected);
});

test("a newer version, and a damaged or missing file, are named", async () => {
  const copy = copyFixtureStudy();
  const manifest = JSON.parse(readFileSync(join(copy, "study.json"), "utf8"));
  const file = join(copy, "traces", `${manifest.prompts[0].hash}.parquet`);
  truncateSync(file, 500);
  expect(await cli(["export", copy])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining(`${file}: the file is damaged`),
  });
  expect((await cli(["analyze", copy])).code).toBe(1);
  writeFileSync(join(copy, "study.json"), JSON.stringify({ ...manifest, version: 2 }));
  expect((await cli(["analyze", copy])).stderr).toMatch(/study.json: format version 2 is newer/);
  expect((await cli(["analyze", scratch()])).stderr).toMatch(/there is no study here/);
});

test("the lock lies inside the study, so that its parent need not be writable", async () => {
  const parent = scratch();
  const study = join(parent, "study");
  mkdirSync(study);
  const seen = await withStudyLock(study, async () => [readdirSync(parent), readdirSync(study)]);
  expect([...seen, readdirSync(study)]).toEqual([["study"], [".lock"], []]);
});

test.runIf(existsSync("/dev/full"))("a full disk is named with the file, which stays as it was", async () => {
  const folder = scratch();
  const path = join(folder, "rankings.csv");
  writeFileSync(path, "old");
  symlinkSync("/dev/full", `${path}.partial`);
  await expect(folderStore(folder).write("rankings.csv", Uint8Array.of(1))).rejects.toThrow(`${path}: ENOSPC`);
  expect([readdirSync(folder), readFileSync(path, "utf8")]).toEqual([["rankings.csv"], "old"]);
});

// On Windows, one process cannot send Ctrl+C to another.
test.skipIf(process.platform === "win32")("Ctrl+C leaves nothing of a study that is being made", async () => {
  const parent = scratch();
  const script = `
    const { createLockedFolder } = await import("./src/study/stores/node/folder.ts");
    await createLockedFolder(process.argv[1], async (store) => {
      await store.write("traces/a", Uint8Array.of(1));
      console.log("begun");
      await new Promise((resolve) => setTimeout(resolve, 60_000));
    });`;
  const flags = ["--import", "tsx", "--input-type=module", "-e", script, join(parent, "study")];
  const child = spawn(process.execPath, flags, { cwd: ROOT });
  await once(child.stdout, "data");
  child.kill("SIGINT");
  expect([await once(child, "exit"), readdirSync(parent)]).toEqual([[null, "SIGINT"], []]);
});
