import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { isAppend } from "../src/math/logits.ts";
import { studyCaveats } from "../src/study/manifest.ts";
import { loadSummaries } from "../src/study/summaries.ts";
import { tokenTexts } from "../src/trace/text.ts";
import { utf8 } from "../src/util/strings.ts";
import { exported, imported } from "./support/imports.ts";
import { SHAPES, type Written } from "./support/replies.ts";

const token = (id: number, text: string | number[], share: number) => ({
  id,
  bytes: typeof text === "string" ? utf8(text) : Uint8Array.from(text),
  logprob: Math.log(share),
});
const step = (top, drawn) => ({ top, drawn: top[drawn] ?? drawn });
/** "A é!": a plain draw, a character in two tokens among candidates that all print as U+FFFD, and an append. */
const WRITTEN: Written = [
  step([token(1, "The", 0.5), token(2, "A", 0.25), token(3, "1", 0.125)], 1),
  step([token(4, [32, 0xe2], 0.4), token(5, [32, 0xc3], 0.2), token(6, "__proto__", 0.1)], 1),
  step([token(7, [0xa8], 0.6), token(8, [0xa0], 0.15), token(9, [0xa9], 0.075)], 2),
  step([token(10, ".", 0.8), token(11, ",", 0.1), token(12, "?", 0.05)], token(13, "!", 0.001)),
];
const printable = (byte: number) => String.fromCharCode(byte === 32 ? 0x120 : byte === 0xa0 ? 0x142 : byte);
const TOKENIZER = {
  added_tokens: [],
  decoder: { type: "ByteLevel" },
  model: {
    vocab: Object.fromEntries(
      WRITTEN.flatMap(({ top, drawn }) => [...top, drawn]).map(({ id, bytes }) => [
        [...bytes].map(printable).join(""),
        id,
      ]),
    ),
  },
};

async function tracesIn(files, options = { temperature: 0.5 }) {
  const study = await imported(files, options);
  const traces = (await Promise.all(study.manifest.prompts.map((prompt) => study.traces(prompt)))).flat();
  return { study, traces, trace: traces[0], notes: studyCaveats(study.manifest).join(" ") };
}
const chat = (written = WRITTEN) => SHAPES["OpenAI chat"](written);
const lines = (...records) => records.map((record) => `${JSON.stringify(record)}\n`).join("");

describe.each(Object.entries(SHAPES))("%s", (name, shape) => {
  const files = (written) => ({
    "reply.txt": shape(written, 0.5),
    ...(name.endsWith("by id") && { "t.json": TOKENIZER }),
  });

  test("gives the logits, the append and the split character", async () => {
    const { study, trace, notes } = await tracesIn(files(WRITTEN));
    expect(trace.steps.map(({ head }) => [...head])).toEqual([
      [0, 44, 89],
      [0, 44, 89],
      [0, 89, 133],
      [0, 133, 177],
    ]);
    expect(trace.steps.map(({ depth, rank }) => [depth, rank])).toEqual([
      [44, 2],
      [44, 2],
      [133, 3],
      [428, null],
    ]);
    expect(trace).toMatchObject({ k: 3, temperature: 0.5, text: "A é!", end: "length" });
    expect(tokenTexts(trace).join("")).toBe("A é!");
    expect(trace.steps[3].headMass).toEqual(name.startsWith("SGLang") ? undefined : expect.closeTo(0.951, 6));
    expect(notes).toContain("as few as 3 candidates");
    expect(/does not say whether its values/.test(notes)).toBe(/^(OpenAI|Gemini)/.test(name));
    expect(/multiplied by T/.test(notes)).toBe(name.startsWith("SGLang"));
    const again = await imported({ "export.jsonl": await exported(study) });
    expect(await exported(again)).toBe(await exported(study));
    expect(studyCaveats(again.manifest).join(" ")).toBe(notes);
  });

  test.skipIf(name.endsWith("by id"))("reads any values, and any text however it is cut into tokens", async () => {
    const values = fc.uniqueArray(fc.integer({ min: 100, max: 2000 }), { minLength: 5, maxLength: 5 });
    const text = fc.string({ unit: fc.constantFrom(...'a bé夜🎉"\\'), minLength: 1, maxLength: 12 });
    const property = fc.asyncProperty(
      text,
      fc.infiniteStream(fc.tuple(values, fc.nat(4), fc.integer({ min: 1, max: 3 }))),
      async (whole, stream) => {
        const written = [];
        for (let rest = utf8(whole); rest.length > 0; ) {
          const [depths, drawn, size] = stream.next().value;
          const all = depths
            .toSorted((a, b) => a - b)
            .map((depth, i) => ({
              id: i,
              bytes: i === drawn ? rest.slice(0, size) : utf8(`#${i}`),
              logprob: -depth / 64,
            }));
          written.push({ top: all.slice(0, 4), drawn: all[drawn] });
          rest = rest.slice(size);
        }
        // A legacy list whose every draw is its last could as well be one shorter, with appends.
        written.push(
          step(
            [0, 1, 2, 3].map((i) => token(i, `#${i}`, 0.5 / 2 ** i)),
            0,
          ),
        );
        const { trace } = await tracesIn(files(written));
        expect(tokenTexts(trace).join("")).toBe(`${whole}#0`);
        expect(trace.steps.map((step) => [step.depth, isAppend(step)])).toEqual(
          written.map(({ top, drawn }) => [Math.round(64 * (top[0].logprob - drawn.logprob)), !top.includes(drawn)]),
        );
      },
    );
    await fc.assert(property, { numRuns: 25 });
  });
});

test("sentinels are unknowns: left out, counted, and never a probability", async () => {
  const reply = chat();
  const { content } = reply.choices[0].logprobs;
  content[3].logprob = -9999;
  content[0].top_logprobs[2].logprob = null;
  content[1].top_logprobs[2].logprob = "MINUS";
  const { trace, notes, study } = await tracesIn({ "r.json": JSON.stringify(reply).replace('"MINUS"', "-Infinity") });
  expect(trace.steps.map(({ head }) => head.length)).toEqual([2, 2, 3, 3]);
  expect(trace.steps[3]).toMatchObject({ depth: null, rank: null, headMass: expect.closeTo(0.95, 6) });
  expect(notes).toContain("Left out: 3 values");
  const [{ values, columns }] = await loadSummaries(study);
  expect(values[columns.get("chosen_p__min")]).toBeCloseTo(0.075 / 0.825, 2);
});

test("a batch's output is joined to its requests, in any order, and its failures are counted", async () => {
  const request = (custom_id, temperature) => ({
    custom_id,
    method: "POST",
    url: "/v1/chat/completions",
    body: {
      temperature,
      top_p: 1,
      messages: [
        { role: "system", content: "Be brief." },
        { role: "user", content: [{ type: "text", text: "Hi" }] },
      ],
    },
  });
  const output = (custom_id) => ({ id: "x", custom_id, response: { status_code: 200, body: chat() }, error: null });
  const failure = { custom_id: "c", response: null, error: { message: "expired" } };
  const { study, traces, notes } = await tracesIn(
    {
      "out.jsonl": lines(output("b"), failure, output("a")),
      "in.jsonl": lines(request("a", 0.3), request("b", 1.5), request("c", 0.8)),
    },
    {},
  );
  expect(study.manifest.prompts).toMatchObject([{ text: "Hi", traces: 2 }]);
  expect(traces.map(({ temperature }) => temperature)).toEqual([0.3, 1.5]);
  expect(notes).toMatch(/1 trace failed.*expired/);
  expect(notes).not.toContain("truncated");
});

test("a reply asks for its temperature, does without its prompt, and takes both from beside it", async () => {
  await expect(imported({ "r.json": chat() })).rejects.toMatchObject({
    file: "r.json",
    message: expect.stringContaining("--temperature"),
  });
  const bare = { id: expect.stringMatching(/^reply-/), traces: 1 };
  const two = lines(chat(), chat(WRITTEN.slice(0, 1)));
  expect((await tracesIn({ "r.json": two })).study.manifest.prompts).toMatchObject([bare, bare]);
  const noted = (temperature) => ({ prompt_id: 7, prompt: "Hi", temperature, response: chat() });
  const { traces } = await tracesIn({
    "r.json": lines(noted(0.8), noted(0.8), { ...chat(), ...noted(0.3), response: undefined }),
  });
  expect(traces.map(({ id }) => id)).toEqual(["7@0.3", "7@0.8", "7@0.8-2"]);
});

test("a request's truncation is q's, its penalty is noted, and --values overrules the service", async () => {
  const request = { temperature: 1, top_p: 0.5, frequency_penalty: 0.2, prompt: "Hi" };
  const { trace, notes } = await tracesIn({ "r.json": { request, response: chat() } });
  expect(trace.steps[0]).toMatchObject({ sampler: { top_p: 0.5, order: "after" }, kept: 2 });
  expect(notes).toMatch(/were truncated.*a penalty/);
  const raw = await tracesIn({ "r.json": SHAPES["SGLang native"](WRITTEN, 1) }, { temperature: 0.5, values: "raw" });
  expect([...raw.trace.steps[0].head]).toEqual([0, 44, 89]);
});

test("Ollama's streamed pieces make one trace, and an end token is no part of the text", async () => {
  const pieces = [WRITTEN.slice(0, 3), WRITTEN.slice(3)].map((part) => ({ ...SHAPES.Ollama(part), done: false }));
  const last = { done: true, done_reason: "stop", response: "", eval_count: 5 };
  expect((await tracesIn({ "o.ndjson": lines(...pieces, last) })).traces).toMatchObject([
    { text: "A é!", end: "stop", missing: { positions: 1 } },
  ]);
  await expect(tracesIn({ "o.ndjson": lines(...pieces) })).rejects.toThrow(/cut short/);

  const reply = SHAPES["vLLM chat"]([
    WRITTEN[0],
    step([token(0, "<|im_end|>", 0.9), token(1, "x", 0.05), token(2, "y", 0.01)], 0),
  ]);
  Object.assign(reply.choices[0], { finish_reason: "stop", message: { content: "A" } });
  expect((await tracesIn({ "v.json": reply })).trace).toMatchObject({ end: "eos", text: "A" });
});

test.each([
  [{ choices: [{ message: { content: "Hi" }, logprobs: null }] }, /lists no candidates/],
  [{ object: "chat.completion.chunk", choices: [{ delta: { content: "Hi" } }] }, /cut short/],
  ['data: {"choices": []}\n', /the reply is empty/],
  [SHAPES["vLLM legacy, by id"](WRITTEN), /give the model's tokenizer/],
  [{ ...chat(), temperature: -1 }, /the temperature is -1/],
  [{ error: { message: "no quota" } }, /every reply is an error.*no quota/],
  [{ hello: 1 }, /neither a trace/],
])("refuses what it cannot read, %#", async (content, message) => {
  await expect(tracesIn({ "r.json": content })).rejects.toThrow(message);
});

describe("replies that are not one prompt and one answer", () => {
  const legacy = (written = WRITTEN) => SHAPES["OpenAI legacy"](written);

  test("an echoed prompt is no part of the trace", async () => {
    const reply = legacy([WRITTEN[0], WRITTEN[0], WRITTEN[3]]);
    reply.choices[0].logprobs.token_logprobs[0] = reply.choices[0].logprobs.top_logprobs[0] = null;
    const { trace } = await tracesIn({ "r.json": { ...reply, usage: { completion_tokens: 1 } } });
    expect([trace.text, trace.steps.length]).toEqual(["!", 1]);
    await expect(tracesIn({ "r.json": { ...reply, usage: undefined } })).rejects.toThrow(/without echo/);
  });

  test("a list of prompts gives each its own choices", async () => {
    const choices = [1, 0].map((index) => ({ ...legacy([WRITTEN[3 * index]]).choices[0], index }));
    const study = await imported({
      "r.json": { request: { prompt: ["a", "b"], temperature: 1 }, response: { choices } },
    });
    const texts = await Promise.all(study.manifest.prompts.map(async (p) => p.text + (await study.traces(p))[0].text));
    expect(texts).toEqual(["b!", "aA"]);
  });

  test("refusals, empty replies and requests with no reply are counted", async () => {
    const ids = ["fine", "refused", "empty", "lost"];
    const refusal = { choices: [{ message: { content: null, refusal: "No" }, logprobs: { content: null } }] };
    const study = await imported({
      "in.jsonl": lines(
        ...ids.map((custom_id) => ({ custom_id, method: "POST", body: { prompt: custom_id, temperature: 1 } })),
      ),
      "out.jsonl": lines(
        ...[chat(), refusal, { choices: [] }].map((body, i) => ({ custom_id: ids[i], response: { body } })),
      ),
    });
    expect(study.manifest.failed.map(({ trace }) => trace)).toEqual(ids.slice(1));
  });

  test("replies may share a line, but not come twice", async () => {
    const reply = (id: string) => JSON.stringify({ id, created: 1, prompt_id: 7, ...chat() });
    expect((await tracesIn({ "r.jsonl": reply("a") + reply("b") })).traces).toHaveLength(2);
    await expect(tracesIn({ "r.jsonl": reply("a") + reply("a") })).rejects.toThrow(/duplicate reply/);
  });

  test("only OpenAI itself is taken not to truncate", async () => {
    const notesOf = async (more) =>
      (await tracesIn({ "r.json": { request: { prompt: "Hi", temperature: 1 }, response: { ...chat(), ...more } } }))
        .notes;
    expect(await notesOf({})).not.toMatch(/truncated/);
    expect(await notesOf({ system_fingerprint: "fp_ollama" })).toMatch(/whether its draws were truncated/);
  });

  test("another model's tokenizer is refused", async () => {
    const trace = (token: string) => ({ prompt_id: "a", steps: [{ id: 1, token, ids: [1], logits: [0] }] });
    const read = (token: string) => imported({ "t.jsonl": trace(token) }, { tokenizer: TOKENIZER, temperature: 1 });
    await expect(read("Door")).rejects.toThrow(/"Door" here, but "The"/);
    expect((await read("ĠThe")).manifest.prompts).toHaveLength(1);
  });
});
