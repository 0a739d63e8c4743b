import { expect, test } from "vitest";
import { rankingsCsv, readRankings } from "../src/study/rankings.ts";

const summaries = [0.3, 0.8].map((temperature) => ({
  prompt_id: "p",
  temperature,
  primary: true,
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
