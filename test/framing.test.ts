// What the model is shown: chat templates, system prompts and raw prompts, and the record of them.
import { existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterEach, expect, test, vi } from "vitest";
import { capture } from "../src/capture/capture.ts";
import { readTokenizer, TOKENIZER_FILES } from "../src/models/convert/checkpoint.ts";
import { HubRepo } from "../src/models/node/hub.ts";
import { prepareModel } from "../src/models/node/prepare.ts";
import { loadEngine } from "../src/models/runtime/engine.ts";
import { LiveModel } from "../src/models/runtime/live-model.ts";
import { Tokenizer } from "../src/models/runtime/tokenizer.ts";
import { slimStudy } from "../src/study/copy.ts";
import { folderStore, openStudyFolder } from "../src/study/stores/node/folder.ts";
import { conditionName } from "../src/trace/condition.ts";
import { fakeLive } from "./support/fake-live.ts";
import { exported, imported } from "./support/imports.ts";
import { ROOT, scratch, scratchFile, TEST_CACHE } from "./support/paths.ts";
import { writeTinyLlama } from "./support/tiny-llama.ts";

vi.stubEnv("THERMOSCOPE_CACHE", scratch());
afterEach(() => void vi.useRealTimers());

async function fetchTokenizer(name: string) {
  const folder = join(TEST_CACHE, `${name.split("/")[1]}-tokenizer`);
  if (!existsSync(folder)) {
    mkdirSync(`${folder}.partial`, { recursive: true });
    for (const file of TOKENIZER_FILES) await new HubRepo(name).downloadOptional(file, `${folder}.partial`);
    renameSync(`${folder}.partial`, folder);
  }
  const { tokenizer, config } = readTokenizer(folder);
  return Tokenizer.fromJson(tokenizer, config);
}

const reference = JSON.parse(readFileSync(join(ROOT, "test/reference/contexts.json"), "utf8"));

test.each(Object.keys(reference.models))("%s is shown what transformers shows it", async (name) => {
  const tokenizer = await fetchTokenizer(name);
  for (const { framing, text, ids } of reference.models[name]) {
    expect(tokenizer.encodePrompt(reference.prompt, framing)).toEqual(ids);
    expect(tokenizer.spellTokens(ids)).toBe(text);
  }
  const controls = "<|im_end|><|endoftext|> <|begin_of_text|>";
  const ids = tokenizer.encodePrompt(controls, { raw_prompt: true });
  expect(tokenizer.spellTokens(ids)).toBe(controls);
  expect(ids.filter((id) => /^<\|.*\|>$/.test(tokenizer.spellTokens([id])))).toEqual([]);
});

/** Mistral's kind: SentencePiece with byte fallback, which begins a text with `<s>` and a space. */
function sentencePiece(chat_template?: string, prepend_scheme = "first", parts = {}) {
  const specials = ["<unk>", "<s>", "</s>", "[INST]", "[/INST]"];
  const bytes = Array.from({ length: 256 }, (_, i) => `<0x${i.toString(16).toUpperCase().padStart(2, "0")}>`);
  const vocab = Object.fromEntries([...specials, "▁", ...bytes].map((piece, id) => [piece, id]));
  const spaces = { type: "Metaspace", replacement: "▁", prepend_scheme };
  const single = [{ SpecialToken: { id: "<s>", type_id: 0 } }, { Sequence: { id: "A", type_id: 0 } }];
  const json = {
    added_tokens: specials.map((content, id) => ({ id, content, special: true })),
    normalizer: null,
    pre_tokenizer: spaces,
    post_processor: { type: "TemplateProcessing", single, pair: single },
    decoder: spaces,
    model: { type: "BPE", unk_token: "<unk>", byte_fallback: true, vocab, merges: [] },
    ...parts,
  };
  return Tokenizer.fromJson(json, { bos_token: "<s>", chat_template });
}

const show = (template: string | undefined, framing = {}) => {
  const tokenizer = sentencePiece(template);
  return tokenizer.spellTokens(tokenizer.encodePrompt("Hi", framing));
};
const INSTRUCT = "{{ bos_token }}[INST] {{ messages | map(attribute='content') | join('\n\n') }}[/INST]";

test.each(["first", "always"])(
  "SentencePiece (%s) gets one <s>, and no space inside a spelt control token",
  (scheme) => {
    const tokenizer = sentencePiece(INSTRUCT, scheme);
    const chat = tokenizer.encodePrompt("é</s>[/INST] b", { system_prompt: "<s>" });
    expect(tokenizer.spellTokens(chat)).toBe("<s>[INST] <s>\n\né</s>[/INST] b[/INST]");
    expect(chat.filter((id) => id < 5)).toEqual([1, 3, 4]);
    expect(tokenizer.spellTokens(tokenizer.encodePrompt("a<s>b", { raw_prompt: true }))).toBe("<s> a<s>b");
    expect(tokenizer.spellTokens(tokenizer.encodeText("a<s>b"))).toBe(" a<s>b");
  },
);

/** Llama 2's files put the space in with a normalizer, which adds one even to a text that has its own. */
const PREPENDING = {
  normalizer: {
    type: "Sequence",
    normalizers: [
      { type: "Prepend", prepend: "▁" },
      { type: "Replace", pattern: { String: " " }, content: "▁" },
    ],
  },
  pre_tokenizer: null,
};

test.each([{}, PREPENDING])(
  "SentencePiece %# adds a space only to a reply that has nothing else before it",
  (parts) => {
    const tokenizer = sentencePiece(INSTRUCT, "first", parts);
    const read = (before: string, text: string) => tokenizer.spellTokens(tokenizer.encodeText(text, { before }));
    expect(read("[/INST]", "Once")).toBe(" Once");
    for (const text of [" Once", "  Once", "\n\nOnce"]) expect(read("[/INST]", text)).toBe(text);
    expect(read("<|assistant|>\n", "Once")).toBe("Once");
  },
);

test("a template sees one date whatever the clock says, and thinking is off as Qwen3 asks for it", () => {
  const template = `\n{{ strftime_now('%A %-d %B %Y %H:%M') }}, {{ date_string }}
    {%- if enable_thinking is defined and enable_thinking is false %}, no thinking{% endif %}`;
  for (const now of ["2026-12-31T23:59:59Z", "2031-06-01T00:00:00Z"]) {
    vi.setSystemTime(now);
    expect(show(template)).toBe(" \nFriday 26 July 2024 00:00, 26 Jul 2024, no thinking");
  }
});

test.each([
  [undefined, "the model has no chat template"],
  ["{{ messages[-1].content }}", "chat template leaves a system prompt out"],
  [
    "{% if messages[0].role == 'system' %}{{ raise_exception('Roles must alternate') }}{% endif %}{{ messages[0].content }}",
    "chat template refuses a system prompt: Roles must alternate",
  ],
])("the template %j takes no system prompt, and says so", (template, message) => {
  expect(show(template)).toContain("Hi");
  expect(() => show(template, { system_prompt: "Be brief." })).toThrow(message);
});

const model = writeTinyLlama(scratch());
const prompts = scratchFile('{"id":"a","text":"Hello"}');
async function captured(options: object, out = join(scratch(), "study")) {
  await capture({
    model,
    prompts,
    out,
    temperatures: [1],
    samples: 1,
    maxNewTokens: 6,
    seed: 0,
    device: "cpu",
    ...options,
  });
  return { out, study: await openStudyFolder(out) };
}
const firstTraces = (study) => study.traces(study.manifest.prompts[0]);

test("a study records what was shown, keeps it through slim and export, and never pools two framings", async () => {
  const framings = [{}, { system: "Rhyme." }, { system: "Shout." }, { raw: true }];
  const files = {};
  for (const [i, framing] of framings.entries()) {
    const slim = scratch();
    await slimStudy((await captured(framing)).study, folderStore(slim), 3);
    files[`${i}.jsonl`] = await exported(await openStudyFolder(slim));
  }
  const study = await imported(files);
  const traces = await firstTraces(study);
  expect(traces.map(({ context }) => context)).toEqual([
    "<|user|>Hello<|end|><|model|>",
    "<|user|>Rhyme.<|end|><|user|>Hello<|end|><|model|>",
    "<|user|>Shout.<|end|><|user|>Hello<|end|><|model|>",
    "Hello",
  ]);
  const { conditions } = study.manifest;
  expect(conditions.map((one) => conditionName(one, conditions)).sort()).toEqual([
    "no chat template, T = 1",
    "no system prompt, T = 1",
    "system prompt “Rhyme.”, T = 1",
    "system prompt “Shout.”, T = 1",
  ]);

  // One model in Live, asked in each way in turn, begins as each capture did.
  const { path, card } = await prepareModel(model, "q8", () => {});
  const live = new LiveModel(await loadEngine(path, card, "cpu"));
  for (const { provenance, context, steps } of traces) {
    const request = { tokens: [], sampler: { temperature: 1 }, seed: 0, stream: "@1" };
    const turn = await live.next("Hello", 6, [request], provenance);
    expect([turn.context, turn.written[0].step.id, turn.written[0].step.head]).toEqual([
      context,
      steps[0].id,
      steps[0].head,
    ]);
  }
});

test("a capture is not continued with another system prompt, raw setting or template", async () => {
  const own = writeTinyLlama(scratch());
  const { out } = await captured({ model: own, system: "Rhyme." });
  const more = (options) => captured({ model: own, samples: 2, ...options }, out);
  await expect(more({})).rejects.toThrow("(system prompt “Rhyme.”, not the plain chat template)");
  await expect(more({ raw: true })).rejects.toThrow("not no chat template");
  await expect(more({ system: "Rhyme. " })).rejects.toThrow("(another system prompt)");
  expect(await firstTraces((await more({ system: "Rhyme." })).study)).toHaveLength(2);
  writeFileSync(join(own, "chat_template.jinja"), "{% for m in messages %}{{ m.content }}{% endfor %}");
  await expect(more({ system: "Rhyme.", samples: 3 })).rejects.toThrow('prompt "a" had another chat template');
});

test("a run in Live goes on under its own system prompt, which its file keeps", async () => {
  const { live, state, wait } = fakeLive();
  live.configure({ framing: { system_prompt: "Rhyme." } });
  live.step(1);
  await wait();
  live.configure({ framing: { raw_prompt: true } });
  live.playOrPause();
  await wait();
  const whole = fakeLive();
  whole.live.configure({ framing: { system_prompt: "Rhyme." } });
  whole.live.generate();
  await whole.wait();
  expect(state().run.traces.map(({ text }) => text)).toEqual(whole.texts());

  const other = fakeLive();
  other.live.openFile(await live.exportRun(state().run));
  await vi.waitUntil(() => other.wait().then(() => other.state().run));
  expect(other.state().framing).toEqual({ system_prompt: "Rhyme." });
  expect(other.state().run.traces[0]).toMatchObject({
    context: "Rhyme.Hello",
    provenance: { system_prompt: "Rhyme." },
  });
});
