import { cpSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { APART_IDS } from "../src/metrics/apart.ts";
import { SEQUENCE_IDS } from "../src/metrics/sequence.ts";
import reference from "./reference/report.json";
import { cli, run } from "./support/cli.ts";
import { copyFixtureStudy, FIXTURE_STUDY, ROOT } from "./support/paths.ts";

const study = copyFixtureStudy();
cpSync(join(ROOT, "test/fixtures/random-rankings.csv"), join(study, "rankings.csv"));
const report = async (...flags: string[]) => JSON.parse(await run(["analyze", study, "--json", ...flags]));

test("features of real traces equal NumPy's", async () => {
  const { traces } = await report("--recompute");
  expect(traces).toHaveLength(18);
  reference.traces.forEach((expected, i) => {
    expect(traces[i]).toMatchObject({ prompt_id: expected.prompt_id, temperature: expected.temperature });
    expect(Object.keys(traces[i].features).sort()).toEqual(
      [...Object.keys(expected.features), ...SEQUENCE_IDS, ...APART_IDS].sort(),
    );
    for (const [id, value] of Object.entries(expected.features)) {
      expect(Math.abs(traces[i].features[id] - value), id).toBeLessThan(id === "gzip_ratio" ? 0.03 * value : 1e-6);
    }
  });
});

test("correlations equal NumPy's, with ties, partial ballots and constant rows", async () => {
  const { correlations } = await report();
  const near = (value) => (value === null ? null : expect.closeTo(value, 9));
  for (const [panel, features] of Object.entries(reference.correlations)) {
    // Two deflate implementations differ by a byte or so, which can reorder near-equal ratios.
    const { gzip_ratio, ...exact } = features;
    for (const [id, { n, rho, frac_ge_0_6, pair_accuracy }] of Object.entries(exact)) {
      const pairs = Object.fromEntries(Object.entries(pair_accuracy).map(([pair, value]) => [pair, near(value)]));
      expect(correlations[panel][id], id).toMatchObject({
        n,
        rho: near(rho),
        frac_ge_0_6: near(frac_ge_0_6),
        pair_accuracy: pairs,
      });
    }
  }
});

test("the tables print the report's numbers", async () => {
  const [text, { correlations, table1, scorecard }] = [await run(["analyze", study]), await report()];
  expect(text).toContain(scorecard.summary);
  for (const { says, found } of scorecard.claims)
    expect(text.split("\n").find((line) => line.includes(says))).toContain(found);
  expect(text).toMatch(new RegExp(`1.5 +200 +${table1[2].positions} +${table1[2].appends} `));
  expect(text).toMatch(new RegExp(`js__p10 +\\d +${correlations.dice.js__p10.rho.toFixed(3).replace("-", "−")}`));
});

test("--family and --k narrow the report, and what is left out is said", async () => {
  const { traces, table1 } = await report("--family", "uses", "--k", "10");
  expect(new Set(traces.map((trace) => trace.prompt_id))).toEqual(new Set(["uses-001", "uses-002"]));
  expect(table1.map((row) => row.k)).toEqual([10, 10, 10]);
  expect(Math.max(...traces.map((trace) => trace.features.n99_q__max))).toBe(11);
  expect((await cli(["analyze", study])).stderr).toBe("Left out: 2 ballots without a rank for every temperature.\n");
});

test("stored features are only a cache: stale, damaged or missing, the report is the same", async () => {
  const expected = { head: await report("--recompute"), full: await report("--recompute", "--scope", "full") };
  expect(expected.full.traces).not.toEqual(expected.head.traces);
  expect(await report("--scope", "full")).toEqual(expected.full);
  writeFileSync(join(study, "features-head.parquet"), "PAR1");
  rmSync(join(study, "features-full.parquet"));
  expect(await report()).toEqual(expected.head);
  expect(await report("--scope", "full")).toEqual(expected.full);

  // Whole files with the right hashes, but from another version: the scopes are swapped to show that they go unread.
  const manifest = JSON.parse(readFileSync(join(study, "study.json"), "utf8"));
  cpSync(join(FIXTURE_STUDY, "features-full.parquet"), join(study, "features-head.parquet"));
  manifest.features = { version: 0, files: { "features-head": manifest.features.files["features-full"] } };
  writeFileSync(join(study, "study.json"), JSON.stringify(manifest));
  expect(await report()).toEqual(expected.head);
});
