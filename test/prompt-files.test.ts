import { expect, test } from "vitest";
import { readPrompts } from "../src/importers/prompts.ts";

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
