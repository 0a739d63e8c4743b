import { describe, expect, test } from "vitest";
import { readPrompts } from "../src/importers/prompts.ts";
import { rankingsCsv, readRankings } from "../src/study/rankings.ts";

describe("prompts", () => {
  const texts = (name: string, content: string) =>
    readPrompts(name, content).map(({ id, text, family }) => [id, text, family]);

  test.each([
    ["p.jsonl", '{"id":"a","text":"One, \\"two\\"","family":"f"}\r\n\r\n{"id":7,"text":"Three"}'],
    ["p.csv", 'id,text,family\na,"One, ""two""",f\n7,Three,\n'],
    ["P.CSV", 'My prompts, 2027\r\n\r\n Family ;ID;Text\r\nf;a;"One, ""two"""\r\n;;\r\n;7;Three'],
  ])("%s", (name, content) => {
    expect(texts(name, content)).toEqual([
      ["a", 'One, "two"', "f"],
      ["7", "Three", undefined],
    ]);
  });

  test("plain text has one prompt a line", () => {
    expect(texts("p.txt", "One, two\n\nThree\n")).toEqual([
      ["prompt-001", "One, two", undefined],
      ["prompt-002", "Three", undefined],
    ]);
  });

  test.each([
    ["p.txt", "\n", /holds no prompt/],
    ["p.csv", 'id,text\na,"x\ny"\nb,\n', /line 4: the prompt is empty/],
    ["p.csv", "id,text\na,x\na,y", /line 3: duplicate prompt id "a"/],
    ["p.csv", "id,text\na,x, y", /line 2: more cells than the header/],
    ["p.csv", 'id,text\na,"x', /line 2: Quoted field unterminated/],
    ["p.csv", "name,prompt\na,x", /no header row has the columns id, text/],
    ["p.jsonl", '{"id":"a"}', /line 1: "text": missing/],
  ])("refuses %s %j", (name, content, message) => expect(() => readPrompts(name, content)).toThrow(message));
});

describe("rankings", () => {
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
});
