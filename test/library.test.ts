import { expect, test } from "vitest";
import { library } from "../src/library.ts";
import { FIXTURE_STUDY } from "./support/paths.ts";

test("a report cuts heads to a whole k, and refuses any other", async () => {
  const study = await library.openStudy(FIXTURE_STUDY);
  expect((await study.report({ k: 10 })).table1.map(({ k }) => k)).toEqual([10, 10, 10]);
  for (const k of [0, -1, 2.5])
    await expect(study.report({ k })).rejects.toThrow(`k is ${k}; it must be a whole number`);
});
