import { expect, test } from "vitest";
import { pickLanes } from "../src/app/explore/recordings.ts";
import { readTraceJson } from "../src/importers/trace-jsonl/read.ts";
import { sampledLine } from "./support/sampled-lines.ts";

function playedIds(temperatures: number[], samplers: object[], samples: number) {
  const lines = samplers.flatMap((cuts) =>
    temperatures.flatMap((t) => Array.from({ length: samples }, (_, sample) => sampledLine("p", t, { cuts, sample }))),
  );
  const traces = lines.map((line) => readTraceJson(JSON.parse(JSON.stringify(line)), { vocabulary: new Map() }).trace);
  return pickLanes(traces, 4).map(({ id }) => id.slice("p@".length));
}

test("a recording plays no more lanes than fit, and keeps the comparison of samplers", () => {
  const two = [undefined, { min_p: 0.1 }];
  expect(playedIds([1, 2], [undefined], 2)).toEqual(["1", "1-2", "2", "2-2"]);
  expect(playedIds([1, 2], two, 3)).toEqual(["1", "2", "1,min_p=0.1", "2,min_p=0.1"]);
  expect(playedIds([1, 2, 3], two, 3)).toEqual(["3", "3,min_p=0.1"]);
  expect(playedIds([1, 2, 3, 4, 5], [undefined], 1)).toEqual(["1", "3", "5"]);
});
