import { expect, test } from "vitest";
import { TraceCollector } from "../src/importers/collector.ts";
import { readTraceJson } from "../src/importers/trace-jsonl/read.ts";
import { Study } from "../src/study/reader.ts";
import { StudyWriter } from "../src/study/writer.ts";
import { exported, imported, memoryStore } from "./support/imports.ts";
import { sampledLine } from "./support/sampled-lines.ts";

/** Collects with room for a few traces only, and counts the files that are read back. */
async function collect(lines) {
  const files = new Map();
  const store = memoryStore(files);
  let reads = 0;
  const writer = new StudyWriter({ ...store, read: (path) => ++reads && store.read(path) });
  const collector = new TraceCollector(writer, 20_000);
  const vocabulary = new Map();
  for (const line of lines) await collector.add(readTraceJson(line, { vocabulary, spellToken() {} }), "here");
  await collector.close();
  await writer.setVocabulary(vocabulary);
  const study = new Study(store, await writer.commit());
  return { text: await exported(study), files: files.size, reads };
}

test("traces in any order give the same study, and none is read back twice", async () => {
  const models = ["m", "n"];
  const grouped = ["b", "a", "c"].flatMap((id) =>
    [0, 1, 2, 3, 4, 5, 6, 7].map((i) => sampledLine(id, 1 + (i >> 2), { sample: (i >> 1) % 2, model: models[i % 2] })),
  );
  const alternating = grouped.map((_, i) => grouped[(i % 3) * 8 + Math.floor(i / 3)]);
  const [whole, inParts] = [await collect(grouped), await collect(alternating)];
  expect(whole).toMatchObject({ files: 5, reads: 0 });
  expect(inParts).toMatchObject({ files: 5, text: whole.text });
  expect(inParts.reads).toBeGreaterThan(3);
  expect(inParts.reads).toBeLessThanOrEqual(grouped.length);
});

test("too many prompts are refused long before they have been imported", async () => {
  const steps = [{ id: 0, token: "a", ids: [0], logits: [0] }];
  const line = (_, i) => JSON.stringify({ prompt_id: i, temperature: 1, steps });
  let read = 0;
  const report = ({ traces = read }) => (read = traces);
  await expect(imported({ r: Array.from({ length: 100_001 }, line).join("\n") }, { report })).rejects.toThrow(
    /^r: line 100001: a study may have up to 100,000 prompts/,
  );
  expect(read).toBeLessThan(5000);
});
