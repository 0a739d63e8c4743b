import { expect, test } from "vitest";
import { readPrompts } from "../src/importers/prompts.ts";
import { shortHash } from "../src/util/hash.ts";

const texts = (name: string, content: string) =>
  readPrompts(name, content).prompts.map(({ id, text, family }) => [id, text, family]);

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
  ["p.csv", "kind,body\nquestion,Why?", /The columns are "kind", "body"; .*--column/],
  ["p.csv", "Write a story\nWrite a poem", /The columns are "write_a_story"/],
  ["p.csv", "prompt,Prompt\na,b", /the column prompt stands twice/],
  ["p.csv", "messages\n\"[{'role': 'user', 'content': 'Hi'}]\"", /line 2: "messages": this list is not valid JSON/],
  ["p.txt", '[["id", "text"], ["a", "b"]]', /record 1: a record must be an object or a text/],
  ["p.txt", '[\n {"prompt": "a"},\n {"prompt": "b"', /not valid JSON, or cut short/],
  ["p.json", '[{"prompt": "a"}, {"prompt": 7}]', /record 2: "prompt": must be a text/],
  ["p.jsonl", '{"text":"a"}\n{"text":', /line 2: not valid JSON/],
  ["p.jsonl", '{"id":"a"}', /line 1: "text": missing/],
])("refuses %s %j", (name, content, message) => expect(() => readPrompts(name, content)).toThrow(message));

const [KITE, KEY] = ["Write about a kite, briefly.", "[WP] A spare key"];
const each = (shape) => [KITE, KEY].map(shape);
const lines = (shape) => each((text) => JSON.stringify(shape(text))).join("\n");
const list = (shape) => JSON.stringify(each(shape), null, 1);
const said = (role, content) => ({ role, content });

test.each([
  ["a CSV with no ids", "p.csv", `title,prompt\nKite,"${KITE}"\nKey,${KEY}`, "prompt"],
  ["a TSV under a title", "p.tsv", `Set 2\t\nTitle\tQuestion\nKite\t${KITE}\nKey\t${KEY}`, "question"],
  ["one column, whose commas are text", "p.csv", `Prompt\r\n${KITE}\r\n"${KEY}"`, "prompt"],
  ["a header in a text file", "p.txt", `prompt\n${KITE}\n${KEY}`, "prompt"],
  ["JSONL with no ids", "p.jsonl", lines((text) => ({ text })), "text"],
  ["a list of texts", "p", JSON.stringify([KITE, KEY]), "text"],
  ["a wrapped list", "p.json", JSON.stringify({ version: 1, data: each((query) => ({ query })) }), "query"],
  ["an answer in text", "p.txt", list((instruction) => ({ text: "No", instruction, input: "" })), "instruction"],
  ["turns", "p.jsonl", lines((text) => ({ turns: [text, "Again"] })), "turns"],
  ["a chat", "p", lines((text) => ({ messages: [said("system", "No"), said("user", [{ text }])] })), "messages"],
  ["ShareGPT", "p", list((value) => ({ conversations: [{ from: "gpt" }, { from: "human", value }] })), "conversations"],
  ["a chat in a CSV", "p.csv", `prompt\n${lines((text) => [said("user", text)])}`, "prompt"],
])("%s gives its prompts, with ids that follow from the text", (_, name, content, column) => {
  const { prompts, notes } = readPrompts(name, content);
  expect(prompts.map(({ id, text }) => [id, text])).toEqual(each((text) => [`prompt-${shortHash(text, 10)}`, text]));
  expect(notes[0]).toBe(`Took the prompts from the column "${column}".`);
});

test("a set's own ids and categories are kept, and an instruction has its input", () => {
  const keyed = { 4: { category: "noir", writing_prompt: KITE } };
  expect(texts("p.json", JSON.stringify(keyed, null, 2))).toEqual([["4", KITE, "noir"]]);
  expect(texts("p.jsonl", '{"question_id": 81, "turns": ["a", "b"]}')).toEqual([["81", "a", undefined]]);
  expect(texts("p.csv", "id,instruction,input\n1,Sort.,b a")).toEqual([["1", "Sort.\n\nb a", undefined]]);
  expect(texts("p.csv", "id,prompt,text,category\n1,a,b,c")).toEqual([["1", "b", undefined]]);
  expect(new Set(texts("p.csv", "prompt\na\na").map(([id]) => id)).size).toBe(2);
});

test("sentences are not taken for a header or for JSON", () => {
  for (const first of [KEY, '["Dear diary"] begins it', "Write a story, question, or poem"])
    expect(texts("p.txt", `${first}\nquestion`).map(([, text]) => text)).toEqual([first, "question"]);
});

test("--column names another column, chats without a user are counted, and --limit spares later records", () => {
  const read = (content, options) => readPrompts("p", content, options);
  expect(read("prompt,My Idea\na,b", { column: "my idea" }).prompts[0].text).toBe("b");
  expect(() => read('{"text":"a"}', { column: "idea" })).toThrow(/"idea": missing. The columns are "text"/);
  expect(read('{"turns":[]}\n{"turns":["a"]}', {}).notes[1]).toMatch(/Left out: 1 chat/);
  expect(read('{"text":"a"}\n{"text":""}', { limit: 1 }).prompts).toHaveLength(1);
  expect(() => read("a\n".repeat(100_001), {})).toThrow(/up to 100,000 prompts/);
});

test.each([
  ["p.csv", `instruction,output\n"${KITE}","A table:\n| ID | Question | Text |\n| 1 | Why? | a |"\n${KEY},x`],
  ["p.csv", `prompt,reply\n"${KITE}","As CSV:\nid,text,family\n1,""a"",b"\n${KEY},x`],
  ["p.csv", `prompt,type,format\n"${KITE}",question,text\n${KEY},task,verse`],
  ["p.csv", `Prompt\n\nid,text\na,"${KITE}"\nb,${KEY}`],
  ["p.csv", `id,"Writing\r\nprompt"\r\na,"${KITE}"\r\nb,${KEY}`],
  ["p.json", JSON.stringify({ prompt: [KITE, KEY], story: ["a", "b"] })],
  ["p.jsonl", lines((prompt) => ({ prompt, category: ["a", "b"] }))],
])("every prompt is found, whatever the other cells hold: %s %j", (name, content) => {
  expect(texts(name, content).map(([, text]) => text)).toEqual([KITE, KEY]);
});

test("a sentence that lists names of columns stays a prompt", () => {
  const listed = [KEY, "Use these words: answer, question, text, book"];
  expect(texts("p.txt", listed.join("\n")).map(([, text]) => text)).toEqual(listed);
});

test("a published set's few unusable prompts are left out and counted", () => {
  const read = (...all) => readPrompts("p.json", JSON.stringify(all.map((prompt) => ({ prompt }))));
  const { prompts, notes } = read(KITE, null, "x".repeat(16_001), KEY);
  expect(prompts.map(({ text }) => text)).toEqual([KITE, KEY]);
  expect(notes[1]).toBe("Left out: 2 prompts, such as record 2: the prompt is empty.");
  expect(() => read(KITE, "", " ")).toThrow("record 2: the prompt is empty");
});
