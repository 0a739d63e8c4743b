import { createHash } from "node:crypto";
import fc from "fast-check";
import { expect, test } from "vitest";
import { planJobs } from "../src/capture/plan.ts";
import { assignStreams } from "../src/capture/streams.ts";
import { randomStream, randomStreams } from "../src/math/random.ts";
import { sha256HexAfter } from "../src/util/platform.ts";
import { utf8 } from "../src/util/strings.ts";

/** The streams of the traces that each capture adds to one study. Every prompt has the same text. */
function captureInTurn(...captures: [ids: string, samples: number][]): string[] {
  const made = [];
  for (const [ids, samples] of captures) {
    const listed = [...ids].map((id) => ({ id, text: "same" }));
    const prompts = [...new Map(made.map(({ prompt }) => [prompt.id, prompt])).values()];
    const kept = { manifest: { prompts }, ids: new Set(made.map(({ id }) => id)) };
    const planned = planJobs(listed, [{ temperature: 1 }], { samples }, () => []);
    made.push(...assignStreams(planned, listed, kept).filter(({ id }) => !kept.ids.has(id)));
  }
  return made.map(({ stream }) => stream);
}

test("a prompt's samples take the streams that they take in Live, and a repeat takes others, in any order of asking", () => {
  expect(captureInTurn(["a", 3])).toEqual(["@1", "@1-2", "@1-3"]);
  expect(captureInTurn(["ab", 2])).toEqual(["@1", "@1-2", "#b@1", "#b@1-2"]);
  expect(captureInTurn(["ab", 1], ["ab", 2]).sort()).toEqual(captureInTurn(["ab", 2]).sort());
});

test("no stream is used twice, however samples and listings are added", () => {
  const capture = fc.tuple(fc.constantFrom("a", "ab", "abc", "abcd"), fc.integer({ min: 1, max: 3 }));
  const isDistinct = (streams) => new Set(streams).size === streams.length;
  fc.assert(
    fc.property(fc.array(capture, { maxLength: 4 }), (captures) => isDistinct(captureInTurn(...captures))),
    {
      seed: 1,
      numRuns: 300,
      examples: [
        [
          [
            ["a", 2],
            ["ab", 2],
          ],
        ],
        [
          [
            ["a", 2],
            ["ab", 1],
          ],
        ],
        [
          [
            ["a", 2],
            ["b", 2],
          ],
        ],
      ],
    },
  );
});

test("a stream whose start is hashed once draws what it always has, in Node and in a browser", () => {
  const afterPrompt = randomStreams(7, "1,2,3");
  expect([afterPrompt("@0.8/0")(), afterPrompt('#"é/1')()]).toEqual([0.9616085203951488, 0.8450531449201649]);
  expect(randomStream(7, "1,2,3@0.8/0")()).toBe(afterPrompt("@0.8/0")());
  const hashRest = sha256HexAfter(utf8("start"));
  for (const rest of ["a", "b"])
    expect(hashRest(utf8(rest))).toBe(createHash("sha256").update(`start${rest}`).digest("hex"));
});
