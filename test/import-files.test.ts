import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import fc from "fast-check";
import { zipSync } from "fflate";
import { describe, expect, test } from "vitest";
import { summaryValue } from "../src/metrics/summary.ts";
import { studyRankings } from "../src/study/rankings.ts";
import { Study } from "../src/study/reader.ts";
import { openStudyFolder } from "../src/study/stores/node/folder.ts";
import { computeSummaries, loadSummaries } from "../src/study/summaries.ts";
import { shortHash } from "../src/util/hash.ts";
import { utf8 } from "../src/util/strings.ts";
import { cli, contentsOf, parseLines, run } from "./support/cli.ts";
import { exported, imported, memoryStore } from "./support/imports.ts";
import { copyFixtureStudy, FIXTURE_STUDY, scratch } from "./support/paths.ts";
import { SHAPES } from "./support/replies.ts";

const fixture = await openStudyFolder(FIXTURE_STUDY);
const JSONL = await exported(fixture);
const FILES = Object.fromEntries(
  Object.keys(contentsOf(FIXTURE_STUDY)).map((path) => [path, new Uint8Array(readFileSync(join(FIXTURE_STUDY, path)))]),
);
const under = (folder: string, files = FILES) =>
  Object.fromEntries(Object.entries(files).map(([path, bytes]) => [`${folder}/${path}`, bytes]));
const [first] = fixture.manifest.prompts;
const CSV = `prompt_id,panel,rater,temperature,rank\n${[0.3, 0.8, 1.5].map((t, i) => `${first.id},human,ada,${t},${i + 1}\n`).join("")}`;
const ranksIn = async (study) =>
  (await studyRankings(study, await loadSummaries(study)))
    .filter(({ rater }) => rater === "ada")
    .map(({ rank }) => rank);

describe("files are known by their contents", () => {
  const records = parseLines(JSONL);
  const halves = [records.slice(0, 4), records.slice(4)].map((part) =>
    part.map((record) => `${JSON.stringify(record)}\n`).join(""),
  );
  test.each(
    Object.entries({
      "gzipped under another name": { "dump.bin": gzipSync(JSONL) },
      "gzipped in two members": { "dump.gz": Buffer.concat(halves.map((half) => gzipSync(half))) },
      "as one array": { "dump.json": JSON.stringify(records) },
      "as indented objects": {
        "dump.json": `\uFEFF${records.map((record) => JSON.stringify(record, null, 1)).join("\r\n")}`,
      },
      "in a folder, among other files": {
        "d/1.jsonl": halves[0],
        "d/2.jsonl.gz": gzipSync(halves[1]),
        "d/README": "Hi",
        "d/config.json": { a: 1 },
        "d/._1.jsonl": '{"steps":',
      },
      "as a study's folder": under("some/where"),
      "as a study's zip, from a Mac": {
        archive: zipSync({
          ...under("study"),
          "__MACOSX/study/._study.json": utf8("x"),
          "study/notes.csv": utf8("rank"),
        }),
      },
      "as traces in a zip": { "a.zip": zipSync({ "traces.jsonl": utf8(JSONL) }) },
    }),
  )("%s", async (_, files) => expect(await exported(await imported(files))).toBe(JSONL));

  test("studies are merged, with their rankings", async () => {
    const parts = [];
    for (const [i, half] of halves.entries()) {
      const files = {};
      const study = await imported({ "in.jsonl": half, ...(i === 0 && { "anything.txt": CSV }) });
      for await (const [path, bytes] of study.files()) files[path] = bytes;
      parts.push(under(`machine-${i}`, files));
    }
    const merged = await imported(Object.assign({}, ...parts));
    expect(await exported(merged)).toBe(JSONL);
    expect(await ranksIn(merged)).toEqual([1, 2, 3]);
  });
});

test("rankings are added to an existing study, whole or not at all", async () => {
  const [folder, out] = [scratch(), copyFixtureStudy()];
  const before = contentsOf(out);
  writeFileSync(join(folder, "bad.csv"), `${CSV}nobody,human,ada,0.3,1\n`);
  expect((await cli(["import", "--rankings", join(folder, "bad.csv"), "--out", out])).stderr).toMatch(
    /bad.csv: line 5: .*no prompt "nobody"/,
  );
  expect(contentsOf(out)).toEqual(before);

  const saved = `\uFEFFMy ratings\r\n\r\n${CSV.replace("prompt_id", "Prompt ID").replaceAll(",", ";").replace("0.8", "0,80").replaceAll("\n", "\r\n")}`;
  writeFileSync(join(folder, "good.csv"), saved);
  for (const _ of [1, 2]) await run(["import", join(folder, "good.csv"), "--out", out]);
  expect(await ranksIn(await openStudyFolder(out))).toEqual([1, 2, 3]);
  expect({ ...contentsOf(out), "rankings.csv": 0 }).toEqual({ ...before, "rankings.csv": 0 });
});

test("what expands enormously is refused, and leaves nothing", async () => {
  const blank = Buffer.alloc(200e6, " ");
  blank.write('{"steps":', 0);
  const folder = scratch();
  for (const [name, bytes] of Object.entries({
    "bomb.gz": gzipSync(blank),
    "bomb.zip": zipSync({ "a.jsonl": blank }),
  })) {
    writeFileSync(join(folder, name), bytes);
    expect((await cli(["import", join(folder, name), "--out", join(folder, "out")])).stderr).toMatch(
      /bomb.*expands to more than 400 times/,
    );
  }
  expect(existsSync(join(folder, "out"))).toBe(false);
  expect(readdirSync(folder)).toHaveLength(2);

  const understated = zipSync({ "a.jsonl": utf8(JSONL) });
  const view = new DataView(understated.buffer);
  for (const at of [22, Buffer.from(understated).lastIndexOf("PK\x01\x02") + 24]) view.setUint32(at, 1000, true);
  await expect(imported({ "a.zip": understated })).rejects.toThrow(/damaged/);
});

describe("fuzzing", () => {
  /** An error that was written for people: not one of a missing field or a bad length. */
  function expectClear(error): void {
    let cause = error;
    while (cause.cause instanceof Error && !/damaged|not valid JSON/.test(cause.message)) cause = cause.cause;
    expect(cause, error.stack).not.toBeInstanceOf(TypeError);
    expect(error.message).not.toMatch(/Cannot read|is not a function|not iterable|undefined/);
  }
  const damage = fc.record({
    at: fc.double({ min: 0, max: 1, maxExcluded: true, noNaN: true }),
    mask: fc.integer({ min: 0, max: 255 }),
  });
  function damaged(bytes: Uint8Array, { at, mask }) {
    const place = Math.floor(((at * 7919) % 1) * bytes.length);
    return mask % 8 === 0
      ? bytes.slice(0, place)
      : Uint8Array.from(bytes, (byte, i) => (i === place ? byte ^ mask : byte));
  }
  const SHORT = parseLines(JSONL)
    .slice(0, 2)
    .map((trace) => `${JSON.stringify({ ...trace, steps: trace.steps.slice(0, 2) })}\n`)
    .join("");

  test("a damaged gzip or zip gives the same study or an error", async () => {
    const whole = await exported(await imported({ a: SHORT }));
    const packed = fc.constantFrom(
      gzipSync(SHORT),
      zipSync({ "a.jsonl": utf8(SHORT) }),
      zipSync({ "a.jsonl": utf8(SHORT) }, { level: 0 }),
    );
    const property = fc.asyncProperty(packed, damage, (bytes, harm) =>
      imported({ a: damaged(bytes, harm) }).then(
        async (study) => void expect(await exported(study)).toBe(whole),
        expectClear,
      ),
    );
    await fc.assert(property, { numRuns: 300 });
  });

  test("any field of any shape may be wrong: it is refused clearly, or gives a study that is sound", async () => {
    const token = (id) => ({ id, bytes: utf8(`t${id}`), logprob: -id });
    const written = [2, 4].map((drawn) => ({ top: [1, 2, 3].map(token), drawn: token(drawn) }));
    const request = { temperature: 1, top_p: 0.9, samplers: ["top_p"], messages: [{ role: "user", content: "Hi" }] };
    const replies = Object.values(SHAPES).map((shape) => ({ prompt_id: "p", request, response: shape(written, 1) }));
    const step = {
      id: 2,
      token: "b",
      rank: 2,
      ids: [1, 2],
      logits: [0, -1],
      tokens: ["a", "b"],
      tail: { logits: [-2], counts: [5] },
      sampler: { temperature: 1 },
    };
    const trace = {
      prompt_id: "p",
      temperature: 1,
      k: 2,
      provenance: { doubts: [] },
      missing: { values: 1 },
      steps: [step],
    };
    const wrong = fc.oneof(
      fc.constantFrom(undefined, null, -1, 0, 0.5, 1e30, -9999, "", "x", [], [null], [[]], {}, true),
      fc.jsonValue({ maxDepth: 2 }),
    );
    const slots = (node) =>
      node && typeof node === "object" ? Object.keys(node).flatMap((key) => [[node, key], ...slots(node[key])]) : [];
    // Many a wrong field is one that is not read, so the same study comes up again and again.
    const reimported = new Set();
    const property = fc.asyncProperty(
      fc.constantFrom(trace, trace, ...replies),
      fc.nat(),
      wrong,
      async (clean, pick, value) => {
        const record = structuredClone(clean);
        const all = slots(record);
        const [node, key] = all[pick % all.length];
        node[key] = value;
        const study = await imported({ a: record }).catch(expectClear);
        if (!study) return;
        const text = await exported(study);
        if (!reimported.has(text)) expect(await exported(await imported({ a: text }))).toBe(text);
        reimported.add(text);
        for (const { values, columns } of await loadSummaries(study))
          expect(values[columns.get("top1_p__mean")]).toBeGreaterThan(0);
      },
    );
    await fc.assert(property, { numRuns: 1200 });
  });

  test("a damaged study reads the same or is refused, and with a matching hash it still ends", async () => {
    const path = `traces/${first.hash}.parquet`;
    const whole = await fixture.traces(first);
    const property = fc.asyncProperty(damage, fc.boolean(), async (harm, rehashed) => {
      const bytes = damaged(FILES[path], harm);
      const entry = { ...first, hash: rehashed ? shortHash(bytes) : first.hash };
      const study = new Study(memoryStore(new Map([[`traces/${entry.hash}.parquet`, bytes]])), fixture.manifest);
      const traces = await study.traces(entry).catch((error) => void expect(error.message).toContain(".parquet: "));
      if (traces && !rehashed) expect(traces).toEqual(whole);
      if (traces) expect(traces.map(({ steps }) => steps.length)).toEqual(whole.map(({ steps }) => steps.length));
    });
    await fc.assert(property, { numRuns: 400 });
  });

  test("a damaged manifest is refused, or opens every trace as it was", async () => {
    const property = fc.asyncProperty(damage, async (harm) => {
      const files = new Map(Object.entries({ ...FILES, "study.json": damaged(FILES["study.json"], harm) }));
      const steps = await Study.open(memoryStore(files))
        .then((study) => study.traces(study.manifest.prompts[0]))
        .catch(expectClear);
      if (steps)
        expect(steps.map((trace) => trace.steps)).toEqual((await fixture.traces(first)).map((trace) => trace.steps));
    });
    await fc.assert(property, { numRuns: 150 });
  });
});

test("a cut that falls in the tail gives the same features stored, computed again, and with the heads cut", async () => {
  const logits = Array.from({ length: 300 }, (_, i) => -i / 64);
  const steps = [{ id: 0, token: "a", logits, sampler: { temperature: 1, top_p: 0.9 } }];
  const study = await imported({ "t.jsonl": { prompt_id: "a", temperature: 1, k: 20, full_vocabulary: true, steps } });
  const [[stored], [computed], [cut]] = [
    await loadSummaries(study),
    await computeSummaries(study, { scope: "head" }),
    await computeSummaries(study, { scope: "head", k: 10 }),
  ];
  expect([...computed.values]).toEqual([...stored.values.subarray(0, computed.values.length)]);
  // The cut keeps over a hundred tokens, so within these heads q is p.
  expect([stored, cut].map((summary) => summaryValue(summary, "tv__mean"))).toEqual([0, 0]);
});
