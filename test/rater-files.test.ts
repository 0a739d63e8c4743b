import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { classifyFiles } from "../src/importers/classify.ts";
import { blobFile } from "../src/importers/input.ts";
import { importRaterFiles } from "../src/importers/rater-files.ts";
import { nameBallot } from "../src/judge/lineup.ts";
import { joinOwnRankings, RANKINGS, readRankings, studyRankings } from "../src/study/rankings.ts";
import { RATINGS } from "../src/study/ratings.ts";
import { loadRaterFile } from "../src/study/stored-rows.ts";
import { loadSummaries } from "../src/study/summaries.ts";
import { utf8 } from "../src/util/strings.ts";
import { imported } from "./support/imports.ts";
import { ROOT } from "./support/paths.ts";
import { sampledLine, toJsonl } from "./support/sampled-lines.ts";

const TRACES = toJsonl(
  ["p", "q"].flatMap((id) => [0.3, 0.8, 1.5].map((t, appends) => sampledLine(id, t, { appends }))),
);
const HEADER = "prompt_id,panel,rater,temperature,rank";
const fixture = (name: string) => readFileSync(join(ROOT, "test/fixtures", name), "utf8");

/** A study that holds this file as its own. */
async function holding(name: string, content: string) {
  const study = await imported({ "in.jsonl": TRACES });
  const summaries = await loadSummaries(study);
  await study.source.write(name, utf8(content));
  return {
    study,
    summaries,
    hashes: summaries.map(({ response }) => response),
    text: async () => Buffer.from(await study.source.read(name)).toString(),
    add: async (csv: string, options = {}) =>
      importRaterFiles(await classifyFiles([blobFile(new Blob([csv]), "new.csv")]), study, study.source, options),
  };
}

test("adding ballots keeps a file's title, columns, delimiter, decimals and line breaks", async () => {
  const header = "Prompt ID;panel;rater;temperature;rank;Note;Note;=1+1;Checked By";
  const own = `\uFEFFMy sheet\r\n${header}\r\np;h;z;0,3;1;"a;\nb";c;=A1;\r\n\r\np;h;z;0,8;2`;
  const { add, text, hashes } = await holding("rankings.csv", own);
  await add(`${HEADER},note,note,Why\nq,h,z,0.3,1,x,y,-`);
  await add(`${HEADER}\nq,h,z,0.8,2`);
  expect(await text()).toBe(
    `\uFEFFMy sheet\r\n${header};response;Why\r\np;h;z;0,3;1;"a;\nb";c;=A1;;;\r\n\r\np;h;z;0,8;2;;;;;;\r\n` +
      `q;h;z;0,3;1;x;y;;;${hashes[3]};"'-"\r\nq;h;z;0,8;2;;;;;${hashes[4]};\r\n`,
  );
});

test("a corrected file takes `replace`, which changes only the score", async () => {
  const own = "trace_id;panel;rater;criterion;score;response;note\np@0.3;h;z;wit;-1,5;;=mine\np@0.8;h;z;wit;2;;\n";
  const { add, text } = await holding("ratings.csv", own);
  const corrected = "trace_id,panel,rater,criterion,score\np@0.3,H,Z,Wit,-2.5\np@0.8,h,z,wit,2";
  await expect(add(corrected)).rejects.toThrow(/line 2: "z" has already given/);
  expect((await add(corrected, { replace: true })).added).toEqual([{ kind: "ratings", rows: 0, corrected: 1 }]);
  expect(await text()).toBe(own.replace("-1,5", "-2,5"));
});

test("stale and bad rows are set aside, counted and kept, and their prompt can be ranked again", async () => {
  const own = `${HEADER},response\np,h,z,0.3,3,\np,h,z,0.8,1,0ld\ngone,h,z,0.3,1,\nq,h,z,0.3,best,\np,h,z,1.5,2,\n`;
  const { study, summaries, add, text } = await holding("rankings.csv", own);
  const { rows, setAside } = await loadRaterFile(RANKINGS, study, summaries);
  expect(rows.map(({ trace_id }) => trace_id)).toEqual(["p@0.3", "p@1.5"]);
  expect(setAside).toEqual([
    "Set aside: 3 rows of rankings.csv, such as line 3: this ballot was cast on another text.",
  ]);
  expect(nameBallot({ traceIds: ["p@0.3", "p@0.8", "p@1.5"], isWhole: true }, rows)).toMatch(/^b/);
  await add(`${HEADER}\nq,h,z,0.3,1`);
  expect((await text()).startsWith(own)).toBe(true);
  expect(await studyRankings(study, summaries)).toHaveLength(3);

  await study.source.write("ratings.csv", utf8("trace_id,panel,rater,criterion,score,response\np@0.3,h,z,wit,1,0ld"));
  expect(await loadRaterFile(RATINGS, study, summaries)).toEqual({
    rows: [],
    setAside: ["Set aside: 1 row of ratings.csv, line 2: this score was given to another text."],
  });
});

test("an added file's few stale rows are left out and counted, and many refuse it", async () => {
  const { add, hashes } = await holding("rankings.csv", HEADER);
  const stale = `${HEADER},response\np,h,z,0.3,1,0ld`;
  await expect(add(stale)).rejects.toThrow("new.csv: line 2: this ballot was cast on another text");
  expect(await add(`${stale}\nq,h,z,0.3,1,${hashes[3]}\nq,h,z,0.8,2,${hashes[4]}`)).toEqual({
    added: [{ kind: "rankings", rows: 2, corrected: 0 }],
    notes: ["new.csv: Left out: 1 row, line 2: this ballot was cast on another text."],
  });
});

test("an earlier release's ballot that counts from 0 can be corrected", async () => {
  const ballot = (...ranks) => [HEADER, ...[0.3, 0.8, 1.5].map((t, i) => `p,h,z,${t},${ranks[i]}`)].join("\n");
  const { study, summaries, add } = await holding("rankings.csv", ballot(0, 1, 2));
  study.manifest.analysis_order = undefined;
  await add(ballot(1, 3, 2), { replace: true });
  expect((await studyRankings(study, summaries)).map(({ rank }) => rank)).toEqual([1, 3, 2]);
});

test("a panel is one in any case, and a header alone is refused", async () => {
  const { study, summaries, add } = await holding("rankings.csv", `${HEADER}\np,Human,007,0.3,1\np,human,b,0.3,1\n`);
  await add(`${HEADER}\nq,HUMAN,7,0.3,1`);
  const rows = await studyRankings(study, summaries);
  expect(rows.map(({ panel, rater }) => `${panel} ${rater}`)).toEqual(["Human 007", "Human b", "Human 007"]);
  await expect(add(HEADER)).rejects.toThrow("new.csv: the file has a header, but no rows");
});

test("an export under an earlier name is that rater's own, and a namesake's is not", async () => {
  const { summaries } = await holding("rankings.csv", HEADER);
  const ballot = (a, b) => `${HEADER}\np,human,ada,0.3,${a}\np,human,ada,0.8,${b}`;
  const exported = readRankings(ballot(1, 2), summaries);
  const own = exported.map((row) => ({ ...row, rater: "bea", earlier_names: ["ada"] }));
  expect(readRankings(ballot(1, 2), summaries, own)).toEqual(own);
  expect(joinOwnRankings(exported, own)).toEqual(own);
  expect(readRankings(ballot(2, 1), summaries, own)[0].rater).toBe("ada");
});

test("merged studies keep their opening prompt and their precision", async () => {
  const precision = { temperature: 1, positions: 4, weights: { q8: 1, q8_int8: 2, q4: 3 }, temperatures: {} };
  const files = {};
  for (const [id, more] of Object.entries({ p: { precision }, q: { opening_prompt: "q" } })) {
    const study = await imported({ "in.jsonl": sampledLine(id, 1) });
    for await (const [path, bytes] of study.files()) files[`${id}/${path}`] = bytes;
    files[`${id}/study.json`] = { ...study.manifest, ...more };
  }
  expect((await imported(files)).manifest).toMatchObject({ precision, opening_prompt: "q" });
});

/** Traces whose ids and hashes look like numbers, dates and truth values. */
const ODD = Object.entries({
  "001": "091140291647",
  1: "581919288114",
  "1e5": "12345678e123",
  "1.10": "1234e5678901",
  "2027-1-2": "0e1234567890",
  "1/2": "a23e45678901",
  true: "ab3456789012",
  "12345678901234567890": "cd3456789012",
}).map(([id, response]) => ({ prompt_id: id, trace_id: `${id}@1.5`, temperature: 1.5, response }));

test("a file that LibreOffice saved in German names the same traces", () => {
  const rows = readRankings(fixture("rankings-libreoffice.csv"), ODD);
  expect(rows).toMatchObject(ODD);
});

test.each([
  ["1,00E+05", "1,23E+130", "1e5"],
  ["1", "91140291647", "001"],
  ["1.0", "581919000000", "1"],
  ["1.1", "inf", "1.10"],
  ["02-Jan", "a23e45678901", "1/2"],
  ["1/2/2027", "0.00E+00", "2027-1-2"],
  ["TRUE", "ab3456789012", "true"],
  ["100000", "", "1e5"],
])("%s with the hash %s is %s", (id, response, meant) => {
  const ranked = `prompt_id;panel;rater;temperature;rank;response\n${id};h;z;${response ? "01. Mai" : "1,5"};1;${response}`;
  expect(readRankings(ranked, ODD)[0]).toMatchObject({ prompt_id: meant, temperature: 1.5 });
  const texts = ODD.map((trace) => ({ ...trace, trace_id: trace.prompt_id }));
  const rated = `trace_id;panel;rater;criterion;score;response\n${id};h;z;wit;1;${response}`;
  expect(RATINGS.read(rated, texts)[0].trace_id).toBe(meant);
});
