import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { parquetReadObjects } from "hyparquet";
import Papa from "papaparse";
import { expect, test } from "vitest";
import { exportTokens } from "../src/cli/export-tokens.ts";
import { measureTrace } from "../src/metrics/kernel.ts";
import { METRICS } from "../src/metrics/metrics.ts";
import { runInThreads } from "../src/study/node/threads.ts";
import { Study } from "../src/study/reader.ts";
import { openStudyFolder } from "../src/study/stores/node/folder.ts";
import { unescapeFormula } from "../src/util/csv.ts";
import { shortHash } from "../src/util/hash.ts";
import { cli, contentsOf, run } from "./support/cli.ts";
import { copyFixtureStudy, FIXTURE_STUDY, scratch, scratchFile } from "./support/paths.ts";

const readTable = (path) => parquetReadObjects({ file: new Uint8Array(readFileSync(path)).buffer });

test.each([undefined, "head"])("a row for each position has its metrics, with the scope %s", async (scope) => {
  const out = join(scratch(), "table.parquet");
  await run(["export", FIXTURE_STUDY, "--tokens", out, ...(scope ? ["--scope", scope] : [])]);
  const study = await openStudyFolder(FIXTURE_STUDY);
  const wanted = [];
  for await (const { traces } of study.eachPrompt()) {
    for (const trace of traces) {
      const { promptId: prompt_id, id: trace_id, temperature } = trace;
      const columns = measureTrace(trace, scope ?? "full");
      for (const [position, { rank }] of trace.steps.entries()) {
        const metrics = Object.fromEntries(METRICS.map(({ id, index }) => [id, columns[index][position]]));
        wanted.push({ prompt_id, trace_id, sample: 0, temperature, position, rank, ...metrics });
      }
    }
  }
  expect(await readTable(out)).toMatchObject(wanted);
});

test("text stays text, and what is unknown, undefined or no sample is null, in both kinds of file", async () => {
  const tokens = ["=1+1", " a", '"', "\n", "a,b", "-", "'=", "夜"];
  const steps = tokens.map((token) => ({ id: 0, token, ids: [0, 1], logits: [1, 0] }));
  const cut = [{ ...steps[0], sampler: { temperature: 2, top_k: 1 } }];
  const traces = [
    { prompt_id: "@p", temperature: 1, model: "m", origin: "supplied", steps },
    { prompt_id: "@p", temperature: 2, model: "m", sample: 3, steps: cut },
  ];
  const [study, folder] = [join(scratch(), "study"), scratch()];
  await run(["import", scratchFile(traces.map((trace) => JSON.stringify(trace)).join("\n")), "--out", study]);
  for (const name of ["a.parquet", "a.csv"]) await exportTokens(study, join(folder, name));
  const rows = await readTable(join(folder, "a.parquet"));
  expect(rows).toMatchObject([
    ...tokens.map((token) => ({ token, condition: null, sample: null, kl_pq: 0 })),
    { condition: "m@2,top_k=1", sample: 3, kl_pq: null, top1_q: 1 },
  ]);
  const { data } = Papa.parse(readFileSync(join(folder, "a.csv"), "utf8"), { header: true, skipEmptyLines: true });
  expect(data[0]).toMatchObject({ prompt_id: "'@p", token: "'=1+1" });
  expect(data.map((row) => Object.values(row).map(unescapeFormula))).toEqual(
    rows.map((row) => Object.values(row).map((cell) => `${cell ?? ""}`)),
  );
  await expect(exportTokens(study, join(folder, "b.csv"), "full")).rejects.toThrow("use --scope head");
  expect(readdirSync(folder)).toEqual(["a.csv", "a.parquet"]);
});

test("threads give the same rows in the same order, and name a damaged file", async () => {
  const { source, manifest } = await openStudyFolder(FIXTURE_STUDY);
  async function read(prompts, threads) {
    const parts = [];
    for await (const lines of runInThreads(
      new Study(source, { ...manifest, prompts }),
      "writeTokenLines",
      ["full"],
      threads,
    ))
      parts.push(lines);
    return parts;
  }
  // Five parts, one more than two threads are sent at once.
  const many = Array.from({ length: 5 * 16 }, (_, i) => manifest.prompts[i % 5]);
  const shared = await read(many, 2);
  expect(shared).toHaveLength(5);
  expect(shortHash(Buffer.concat(shared))).toBe(shortHash(Buffer.concat(await read(many, 1))));
  await expect(read([{ ...many[0], hash: "0".repeat(16) }], 2)).rejects.toThrow("0000000000000000.parquet");
});

test("it writes over none of a study's own files, and takes no other kind of file", async () => {
  const study = copyFixtureStudy();
  for (const name of ["tokens.parquet", "rankings.csv"]) {
    await expect(exportTokens(study, join(study, name))).rejects.toThrow("uses this name itself");
  }
  expect(contentsOf(study)).toEqual(contentsOf(FIXTURE_STUDY));
  expect((await cli(["export", study, "--tokens", join(scratch(), "table.xlsx")])).code).toBe(2);
});
