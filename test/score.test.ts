import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { analyzeStudy } from "../src/analysis/analyze-study.ts";
import { arrangeColumns, listRecordings } from "../src/app/explore/recordings.ts";
import { planScoring } from "../src/capture/batches.ts";
import { capture } from "../src/capture/capture.ts";
import { score } from "../src/capture/score.ts";
import { analyze } from "../src/cli/analyze.ts";
import { figureInput } from "../src/figures/context.ts";
import { ratingsFigure } from "../src/figures/ratings.ts";
import { readTexts } from "../src/importers/texts.ts";
import { Generator } from "../src/models/runtime/generator.ts";
import { openStudyFolder } from "../src/study/stores/node/folder.ts";
import { cli, contentsOf } from "./support/cli.ts";
import { exported } from "./support/imports.ts";
import { scratch, scratchFile, TINY_FAMILIES } from "./support/paths.ts";
import { writeTinyLlama } from "./support/tiny-llama.ts";

vi.stubEnv("THERMOSCOPE_CACHE", scratch());
const said = vi.spyOn(console, "error").mockImplementation(() => {});
const printed = vi.spyOn(console, "log").mockImplementation(() => {});

const model = writeTinyLlama(scratch());
const fresh = () => join(scratch(), "study");
const jsonl = (rows: object[]) => rows.map((row) => JSON.stringify(row)).join("\n");
const ROWS = [
  { id: "a", prompt: "Say", text: "x".repeat(300), temperature: 1.5 },
  { id: "b", prompt: "Tell", text: " café <|end|>\n", prompt_id: "tell", family: "story" },
  { id: 3, prompt: "Say", text: "Short" },
];
const scoreRows = (rows: object[], out: string, options = {}) =>
  score({ model, texts: scratchFile(jsonl(rows)), out, ...options });

async function readAll(folder: string) {
  const study = await openStudyFolder(folder);
  return (await Promise.all(study.manifest.prompts.map((prompt) => study.traces(prompt)))).flat();
}

test("a CSV reads as JSONL does, and texts of one prompt share it", () => {
  const csv = 'Text;ID;Prompt;Temperature\n"One;\ntwo";a;Say;\nThree;b;Say;0.8\n';
  const [a, b] = readTexts("texts.csv", csv);
  expect([a, b]).toMatchObject([
    { id: "a", text: "One;\ntwo", temperature: 1, place: "line 2" },
    { id: "b", text: "Three", temperature: 0.8, place: "line 4" },
  ]);
  expect(a.prompt).toBe(b.prompt);
});

test.each([
  [{ id: "a" }, 'duplicate id "a", first seen at line 1'],
  [{ text: " " }, "the text is empty"],
  [{ prompt: undefined }, '"prompt": missing'],
  [{ temperature: "hot" }, '"temperature": "hot" is not a number'],
  [{ temperature: -1 }, "the temperature is -1"],
  [{ prompt_id: "tell" }, 'prompt "tell" had another text earlier'],
  [{ text: "x".repeat(600) }, "the text has 600 tokens to read, and after its prompt the model has room for 506"],
])("bad row %# is refused by its line, and nothing is written", async (change, message) => {
  const out = scratch();
  const rows = [...ROWS, { id: "new", prompt: "Say", text: "Fine", ...change }];
  await expect(scoreRows(rows, out)).rejects.toThrow(`line 4: ${message}`);
  expect(contentsOf(out)).toEqual({});
});

test("texts are read whole, and a run that is stopped goes on to the same study", async () => {
  const [whole, stopped] = [fresh(), fresh()];
  await scoreRows(ROWS, whole, { system: "Rhyme." });
  expect(await readAll(whole)).toMatchObject([
    { id: "3", text: "Short", temperature: 1, k: 100, origin: "supplied", end: "supplied" },
    { id: "a", text: ROWS[0].text, temperature: 1.5, k: 200 },
    { id: "b", text: ROWS[1].text, promptId: "tell", context: "<|user|>Rhyme.<|end|><|user|>Tell<|end|><|model|>" },
  ]);

  const { score: real } = Generator.prototype;
  const reads = vi.spyOn(Generator.prototype, "score").mockImplementationOnce(real);
  reads.mockImplementationOnce(async function* () {
    yield await Promise.reject("no memory");
  });
  await expect(scoreRows(ROWS, stopped, { system: "Rhyme." })).rejects.toThrow('the model failed on "b": no memory');
  await scoreRows(ROWS, stopped, { system: "Rhyme." });
  expect(reads).toHaveBeenCalledTimes(4);
  reads.mockRestore();
  expect(contentsOf(stopped)).toEqual(contentsOf(whole));

  for (const [change, options, message] of [
    [{ text: "Other" }, {}, 'it has "a" with another text'],
    [{ temperature: 1 }, {}, 'it has "a" with another temperature'],
    [{ prompt: "Ask" }, {}, 'it has "a" with another prompt'],
    [{}, { maxTokens: 5 }, "max_tokens unknown, not 5"],
    [{}, { system: undefined }, "not the plain chat template"],
  ]) {
    const again = scoreRows([{ ...ROWS[0], ...change }], stopped, { system: "Rhyme.", ...options });
    await expect(again).rejects.toThrow(message);
  }
  expect(contentsOf(stopped)).toEqual(contentsOf(whole));
});

const FOR_TWO_ENGINES = Array.from({ length: 20 }, (_, i) => ({
  id: i,
  prompt: "Say",
  text: `${i}`.padEnd(i % 2 ? 5 : 450, "ab"),
}));

test("several engines score the same study as one, whichever text ends first", async () => {
  const rows = FOR_TWO_ENGINES;
  const [several, one] = [fresh(), fresh()];
  await scoreRows(rows, several);
  // Half of the texts are too few for a second engine.
  for (const count of [10, 20]) await scoreRows(rows.slice(0, count), one);
  expect((await readAll(several)).map(({ id }) => id)).toEqual(rows.map(({ id }) => `${id}`));
  expect(contentsOf(several)).toEqual(contentsOf(one));
});

test("a failure in an engine, or before any turn is read, ends the command with its cause alone", async () => {
  const texts = scratchFile(jsonl(FOR_TWO_ENGINES));
  const scoreWith = (model, out) => cli(["score", "--model", model, "--texts", texts, "--out", out]);
  const dead = writeTinyLlama(scratch(), { edit: (name, values) => name === "model.norm" && values.fill(0) });
  expect(await scoreWith(dead, fresh())).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/thermoscope: .*the logits are all equal\n$/),
  });

  // The runtime aborts a process that exits while a thread is in a run.
  const blocked = fresh();
  await scoreRows(ROWS.slice(0, 1), blocked);
  mkdirSync(join(blocked, "tokens.parquet.partial"));
  expect(await scoreWith(model, blocked)).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/thermoscope: .*tokens\.parquet.*\n$/),
  });
});

test("a small model scores with an engine for each core, where texts and memory allow", () => {
  const card = { files: { "weights-0.bin": 0.14e9 }, layers: 30, key_heads: 3, head_size: 64 };
  const countEngines = (texts, length, memory = 64e9) =>
    planScoring(card, new Array(texts).fill({ context: [], tokens: new Array(length) }), { cores: 2, memory }).engines;
  expect([countEngines(20, 230), countEngines(10, 230), countEngines(4, 8000)]).toEqual([2, 1, 1]);
  expect([countEngines(20, 8000), countEngines(20, 8000, 1e9)]).toEqual([2, 1]);
});

test("--max-tokens says what it cut, and the study remembers it", async () => {
  const out = fresh();
  await scoreRows(ROWS, out, { maxTokens: 5 });
  expect(said).toHaveBeenCalledWith("--max-tokens cuts 2 of 3 texts to 5 tokens.");
  const traces = await readAll(out);
  expect(traces.map(({ steps, end }) => `${steps.length} ${end}`)).toEqual(["5 supplied", "5 length", "5 length"]);
  await expect(scoreRows(ROWS, out)).rejects.toThrow("max_tokens 5, not none");
});

test("a capture's export scores to the capture's own logits", async () => {
  // Only ASCII has a weight in its head, so that a text spells its own tokens again.
  const edit = (name, values) => name === "lm_head" && values.fill(0, (128 * values.length) / 320);
  const options = { model: writeTinyLlama(scratch(), { edit, config: { tie_word_embeddings: false } }), dtype: "fp32" };
  const [captured, scored, prompts] = [fresh(), fresh(), join(scratch(), "prompts.txt")];
  writeFileSync(prompts, "Hello\n");
  await capture({
    ...options,
    prompts,
    out: captured,
    temperatures: [0, 1.5],
    sampler: ["top_k=10"],
    samples: 1,
    maxNewTokens: 200,
    seed: 0,
    device: "cpu",
  });
  await score({ ...options, texts: scratchFile(await exported(await openStudyFolder(captured))), out: scored });
  const [drawn, read] = await Promise.all([captured, scored].map(readAll));
  expect(read.map(({ steps }) => steps.length)).toEqual([200, 200]);
  for (const [i, { id, k, context, steps }] of drawn.entries()) {
    expect(read[i]).toMatchObject({ id, k, context, steps: steps.map(({ id }) => ({ id })) });
    const depths = (own) => own.flatMap(({ depth, head, tail }) => [depth, ...head, ...tail.depths]);
    const found = depths(read[i].steps);
    expect(depths(steps).filter((depth, j) => Math.abs(depth - found[j]) > 1)).toEqual([]);
  }
  await expect(score({ ...options, texts: scratchFile(jsonl(ROWS)), out: captured })).rejects.toThrow(
    "generated traces",
  );
});

test("SentencePiece adds no space to a text whose prompt ends in a line break", async () => {
  const out = fresh();
  const rows = [{ id: "a", prompt: "Say\n", text: "Once" }];
  await scoreRows(rows, out, { model: join(TINY_FAMILIES, "mistral"), raw: true });
  expect(await readAll(out)).toMatchObject([{ context: " Say\n", text: "Once" }]);
});

test("analyze gives a study of supplied texts its ratings, with intervals, and none of the paper's tables", async () => {
  const out = fresh();
  const rows = ["aaaaaaaa", "aaaaaabc", "aaaabcde", "abcdefgh"].map((text) => ({ id: text, prompt: "Say", text }));
  await scoreRows(rows, out);
  await analyze(out, { scope: "head" });
  expect(printed).toHaveBeenLastCalledWith(expect.stringContaining("thermoscope import ratings.csv"));
  const study = await openStudyFolder(out);
  const { analysis } = await analyzeStudy(study, { scope: "head" });
  const figure = ratingsFigure(figureInput({ name: "texts", manifest: study.manifest, analysis }, {}));
  expect(figure.title).toBe("These texts have no ratings yet");
  const scores = rows.map(({ id }, i) => `${id},human,ada,wit,${i}`);
  writeFileSync(join(out, "ratings.csv"), ["trace_id,panel,rater,criterion,score", ...scores].join("\n"));
  await analyze(out, { scope: "head" });
  expect(printed).toHaveBeenLastCalledWith(expect.stringMatching(/^Ratings\..*gzip_ratio +(1|0\.9)[\d.]+ \[/s));
  // At T = 1, q is p.
  expect(printed).toHaveBeenLastCalledWith(expect.stringMatching(/These have no ρ.*kl_pq__p10.*fewer than 20 texts/s));
});

test("Explore shows three of many supplied texts, each under its id", async () => {
  const out = fresh();
  await scoreRows(
    [..."abcdef"].map((id) => ({ id, prompt: "Say", text: id })),
    out,
  );
  const columns = arrangeColumns(listRecordings(await readAll(out)), { trace: "f" });
  expect(columns.map(({ recording }) => recording.name)).toEqual(["f, T = 1", "b, T = 1", "c, T = 1"]);
});
