import { expect, test } from "vitest";
import { makeJobQueue } from "../src/app/figures/job-queue.ts";

test("jobs in view run and are painted first, then the nearest; one that is given up never runs, and a failure stops no other", async () => {
  const done = [];
  const enqueue = makeJobQueue(async () => done.push("frame"));
  const add = (name, distance, signal = undefined) =>
    enqueue(async () => done.push(name), { measureDistance: () => distance, signal });
  add("given up", 0, AbortSignal.abort());
  const failing = enqueue(() => Promise.reject(new Error("lost")), { measureDistance: () => 5 });
  const jobs = [add("far", 900), add("near", 10), add("top", 0), add("bottom", 0)];
  await expect(failing).rejects.toThrow("lost");
  await Promise.all(jobs);
  await add("later", 50);
  expect(done).toEqual(["top", "bottom", "frame", "near", "far", "later"]);
});
