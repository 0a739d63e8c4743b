import { expect, test } from "vitest";
import { findComparison, listComparisons } from "../src/app/explore/comparisons.ts";
import { arrangeColumns, listRecordings } from "../src/app/explore/recordings.ts";
import { nameTabs } from "../src/app/reading/tab-names.ts";
import { readTraceJson } from "../src/importers/trace-jsonl/read.ts";
import { sampledLine } from "./support/sampled-lines.ts";

function record(temperatures: number[], samplers: object[], samples: number) {
  const lines = samplers.flatMap((cuts) =>
    temperatures.flatMap((t) => Array.from({ length: samples }, (_, sample) => sampledLine("p", t, { cuts, sample }))),
  );
  return lines.map((line) => readTraceJson(JSON.parse(JSON.stringify(line)), { vocabulary: new Map() }).trace);
}

const SAMPLERS = [undefined, { min_p: 0.1 }, { top_k: 40, top_p: 0.95 }, { top_k: 50 }, { top_p: 0.9 }];
const many = listRecordings(record([0.7, 1, 1.5, 2, 3], SAMPLERS, 3));
const show = (recordings, asked) => arrangeColumns(recordings, asked).map(({ trace }) => trace.id.slice("p@".length));

test("a condition that is named again shows another of its samples, while it has any", () => {
  const names = ["2", "2", "2"];
  expect(show(many, { names })).toEqual(["2", "2-2", "2-3"]);
  expect(show(many, { names, samples: [2, 2, 0] })).toEqual(["2-3", "2", "2-2"]);
  expect(show(many, { names, trace: "p@2-3" })).toEqual(["2", "2-2", "2-3"]);
  expect(show(listRecordings(record([1, 2], [undefined], 3)), { names })).toEqual(["2", "2-2", "2-3"]);
  expect(show(listRecordings(record([1, 2, 3], [undefined], 2)), { names })).toEqual(["2", "2-2", "1"]);
});

test("each comparison varies one thing, and keeps the condition that is being read", () => {
  const [kept] = arrangeColumns(many, { names: ["3,top_p=0.9"] });
  const arranged = [...listComparisons(many, kept)].map(([comparison, chosen]) => {
    const asked = { names: chosen.map(({ id }) => id) };
    expect(findComparison(arrangeColumns(many, asked))).toBe(comparison);
    return show(many, asked);
  });
  expect(arranged).toEqual([
    ["0.7,top_p=0.9", "1,top_p=0.9", "3,top_p=0.9"],
    ["3", "3,min_p=0.1", "3,top_p=0.9"],
    ["3,top_p=0.9", "3,top_p=0.9-2", "3,top_p=0.9-3"],
  ]);
});

test("no two tabs read alike", () => {
  expect(nameTabs(record([0.3, 1.5], [undefined], 1))).toEqual(["0.3", "1.5"]);
  expect(nameTabs(record([1.5], SAMPLERS.slice(0, 3), 1))).toEqual(["no cut", "min-p", "2 cuts"]);
  expect(nameTabs([...record([0.8, 1.5], [undefined], 1), ...record([1.5], [{ min_p: 0.1 }], 1)])).toEqual([
    "0.8 no cut",
    "1.5 no cut",
    "1.5 min-p",
  ]);
  expect(nameTabs(record([1.5], [{ top_k: 5 }, { top_k: 9 }], 1))).toEqual(["1.5 a", "1.5 b"]);
});
