import { expect, test } from "vitest";
import { Analysis } from "../src/analysis/analysis.ts";
import { paintTexts } from "../src/charts/paint-texts.ts";
import { entropyTable, wholeStudy } from "../src/figures/whole-study.ts";
import { measureEntropies, NATS_PER_STEP } from "../src/metrics/entropies.ts";
import { summarize } from "../src/metrics/summary.ts";
import { BUNDLED_STUDY } from "../src/site/site-studies.ts";
import { copyStudy } from "../src/study/copy.ts";
import { folderStore, openStudyFolder } from "../src/study/stores/node/folder.ts";
import { computeEntropies } from "../src/study/summaries.ts";
import { evenOver, LOST, madeUpTrace, SURE } from "./support/entropies.ts";
import { memoryStore } from "./support/imports.ts";
import { FIXTURE_STUDY } from "./support/paths.ts";

const inSteps = (tokens: number) => Math.round(Math.log(tokens) / NATS_PER_STEP);

test("a token's entropy is of the whole vocabulary, or without a tail, of the head", () => {
  expect([...measureEntropies(madeUpTrace([SURE, 1], [evenOver(20), 1], [LOST, 1]))]).toEqual(
    [1, 20, 1000].map(inSteps),
  );
  expect([...measureEntropies(madeUpTrace([{ ...LOST, tail: undefined }, 1]))]).toEqual([inSteps(200)]);
});

test("an earlier study lacks the file and its copy has it, and the bundled one's is current", async () => {
  const earlier = await openStudyFolder(FIXTURE_STUDY);
  expect(await earlier.storedEntropies()).toBeUndefined();
  const copy = await copyStudy(folderStore(FIXTURE_STUDY), memoryStore());
  expect(await copy.storedEntropies()).toEqual(await computeEntropies(earlier, () => {}));

  const bundled = await openStudyFolder(BUNDLED_STUDY);
  const stored = await bundled.storedEntropies();
  expect(stored.size).toBe(1500);
  for (const trace of await bundled.traces(bundled.manifest.prompts.at(-1)))
    expect(stored.get(trace.id)).toEqual(measureEntropies(trace));
});

function arrange(...given) {
  const traces = given.map((trace, i) => ({ ...trace, id: `t${i}` }));
  const summaries = new Map([["head", summarize(traces, { scope: "head" })]]);
  const spec = wholeStudy({ analysis: new Analysis({ prompts: ["p"], variant: "head", summaries, rankings: [] }) });
  return { ...spec, entropies: new Map(traces.map((trace) => [trace.id, measureEntropies(trace)])) };
}
const hot = (sure: number) => ({ ...madeUpTrace([SURE, sure], [LOST, 100 - sure]), temperature: 2 });

test("every text has a row, the longest lasting first, and the heading and the table count them", () => {
  const cool = madeUpTrace([SURE, 100]);
  const { title, texts, entropies } = arrange(cool, hot(20), hot(40), { ...cool, origin: "supplied" });
  expect(texts.map(({ name, texts }) => [name, ...texts.map(({ trace }) => trace)])).toEqual([
    ["T = 1", "t0"],
    ["T = 2", "t2", "t1"],
    ["Other texts", "t3"],
  ]);
  expect(title).toBe("2 of 2 texts at T = 2 come apart, and no other does");
  expect(
    entropyTable(texts, entropies)
      .rows[1].map(({ text }) => text)
      .join(" "),
  ).toBe("T = 2 2 2 0.0 3.5 7.0 7.0 7.0");
  expect(arrange(hot(20), { ...hot(20), temperature: 3 }, cool).title).toBe("2 of 3 texts come apart");
  expect(arrange(madeUpTrace([{ ...LOST, tail: undefined }, 40]))).toMatchObject({
    title: expect.stringContaining("cannot tell"),
    lacks: [expect.stringContaining("1 text without a tail")],
  });
});

test("of 5,000 texts in 100 rows of pixels, any one shows, and nothing is painted past a text's end", () => {
  const calm = Array.from({ length: 5000 }, () => new Uint8Array(150));
  const paint = (rows) => paintTexts(rows, { longest: 300, top: 40 }, 30, 100);
  const before = paint(calm);
  for (const text of [0, 2517, 4999]) {
    const after = paint(calm.with(text, new Uint8Array(150).fill(40)));
    const changed = [...after.keys()].filter((i) => after[i] !== before[i]).map((i) => Math.floor(i / (4 * 30)));
    expect(new Set(changed)).toEqual(new Set([Math.floor(text / 50)]));
  }
  expect([before[4 * 14 + 3] > 0, before[4 * 15 + 3]]).toEqual([true, 0]);
});
