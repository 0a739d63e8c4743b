import { describe, expect, test } from "vitest";
import { castOn, rankingsCsv, readRankings } from "../src/study/rankings.ts";

const summaries = [0.3, 0.8].map((temperature) => ({
  prompt_id: "p",
  temperature,
  trace_id: `p@${temperature}`,
  response: `r${temperature}`,
}));
const read = (rows: string) => readRankings(`prompt_id,panel,rater,temperature,rank,response\n${rows}`, summaries);

test("a spreadsheet's spelling reads as the plain one", () => {
  const saved = "Ballots\r\nPrompt ID;Panel;Rater;Temperature;Rank\r\np;llm;a;0,80;1,5\r\n;;;;\r\n";
  expect(readRankings(saved, summaries)).toEqual(read("p,llm,a,0.8,1.5"));
});

test("a temperature may be in scientific notation", () => {
  expect(read("p,llm,a,3E-01,1")).toEqual(read("p,llm,a,0.3,1"));
});

test("a name that looks like a formula is written as text, and reads back", () => {
  const rows = read("p,llm,=1+1,0.8,1");
  expect(rankingsCsv(rows)).toContain(`"'=1+1"`);
  expect(readRankings(rankingsCsv(rows), summaries)).toEqual(rows);
});

test.each([
  ["q,llm,a,0.8,1", /line 2: the study has no prompt "q"/],
  ["p,llm,a,0.8,", /line 2: the rank is empty/],
  ["p,llm,a,0.9,1", /no temperature 0.9/],
  ["p,llm,a,0.8,best", /the rank "best" is not a number/],
  ["p,llm,a,0.8,1\np,llm,a,0.80,2", /line 3: duplicate of line 2/],
  ["p,llm,a,0.8,1,r0.3", /cast on another text/],
])("refuses %j", (rows, message) => expect(() => read(rows)).toThrow(message));

describe("ranks", () => {
  const TEMPERATURES = [0.3, 0.8, 1.5, 2, 2.5, 3];
  const sweep = TEMPERATURES.map((t) => ({ prompt_id: "p", trace_id: `p@${t}`, temperature: t, response: `r${t}` }));
  function readRanks(ranks: number[], temperatures = 3) {
    const rows = ranks.map((rank, t) => `p,h,a,${TEMPERATURES[t]},${rank}`);
    const csv = ["prompt_id,panel,rater,temperature,rank", ...rows].join("\n");
    return readRankings(csv, sweep.slice(0, temperatures)).map(({ rank }) => rank);
  }

  test("read with ties written in any way, in a partial ballot, and as Rate or a judge may have cast them", () => {
    const cast = [1, 2, 3].flatMap((a) => [1, 2, 3].flatMap((b) => [1, 2, 3].map((c) => [a, b, c])));
    for (const ranks of [...cast, [1.5, 1.5, 3], [3, 1], [3]]) expect(readRanks(ranks)).toEqual(ranks);
  });

  test.each([
    [[2, 5, 1], 3, 3],
    [[0, 1, 2], 3, 2],
    [[1, 2, 99], 3, 4],
    [[1, -1, 2], 3, 3],
    [[0.9, 0.5, 0.1], 3, 2],
    [[3, 5, 1], 6, 3],
  ])("%j among %d temperatures are refused as scores", (ranks, temperatures, line) => {
    expect(() => readRanks(ranks, temperatures)).toThrow(new RegExp(`line ${line}: .*out of range.*ratings CSV`));
  });
});

describe("where a temperature has several traces", () => {
  const texts = { "p@0.8": "r0.8", cut: "other", twin: "r0.8" };
  const several = Object.entries(texts).map(([trace_id, response]) => ({ ...summaries[1], trace_id, response }));
  const readNamed = (rows: string, existing = []) =>
    readRankings(`prompt_id,temperature,trace_id,response,rank,panel,rater,ballot\n${rows}`, several, existing);

  test("a trace_id names one, and is written back", () => {
    const rows = readRankings("trace_id,panel,rater,rank\ntwin,h,a,1\np@0.8,h,a,2", several);
    expect(rows[0]).toMatchObject({ prompt_id: "p", trace_id: "twin", temperature: 0.8, response: "r0.8" });
    expect(readRankings(rankingsCsv(rows), several)).toEqual(rows);
  });

  test("an old row, in a file or in the browser, goes to the text that was read", () => {
    expect(readNamed("p,0.8,,other,1,h,a")[0].trace_id).toBe("cut");
    const stored = ["other", "r0.8", "gone"].map((response) => ({ prompt_id: "p", temperature: 0.8, response }));
    expect(castOn(stored, several).map(({ trace_id }) => trace_id)).toEqual(["cut", "p@0.8"]);
  });

  test("a second ballot on a prompt needs a name, so that it does not run into the first", () => {
    const first = readNamed(",,cut,,1,h,a\n,,twin,,2,h,a");
    expect(() => readNamed(",,p@0.8,,1,h,a\n,,twin,,2,h,a", first)).toThrow(/give this ballot a name/);
    expect(readNamed(",,p@0.8,,2,h,a,2nd\n,,twin,,1,h,a,2nd", first)).toHaveLength(2);
  });

  test.each([
    ["p,0.8,,,1,h,a", /line 2: prompt "p" has 3 traces at temperature 0.8; add a trace_id column/],
    ["p,,,,1,h,a", /no trace is named/],
    ["p,,gone,,1,h,a", /no trace "gone"/],
    ["q,,cut,,1,h,a", /trace "cut" is of prompt "p", not "q"/],
    ["p,0.3,cut,,1,h,a", /trace "cut" is at temperature 0.8, not 0.3/],
    ["p,,cut,r0.8,1,h,a", /cast on another text/],
  ])("refuses %j", (rows, message) => expect(() => readNamed(rows)).toThrow(message));
});
