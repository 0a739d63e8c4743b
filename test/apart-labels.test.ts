// The rule for coming apart, against the model-labelled scores of two bundled studies.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { least, range } from "d3";
import { expect, test } from "vitest";
import { APART_RULE, findApart } from "../src/metrics/apart.ts";
import { BUNDLED_STUDY } from "../src/site/site-studies.ts";
import { RATINGS } from "../src/study/ratings.ts";
import { loadRaterFile } from "../src/study/stored-rows.ts";
import { openStudyFolder } from "../src/study/stores/node/folder.ts";
import { loadSummaries } from "../src/study/summaries.ts";

const method = readFileSync("docs/method.md", "utf8");

/** The scored traces of the study's first half of prompts, and those of its second. */
async function splitLabelled(name: string, criterion: string) {
  const study = await openStudyFolder(join(BUNDLED_STUDY, "..", name));
  const { rows } = await loadRaterFile(RATINGS, study, await loadSummaries(study));
  const scores = new Map(rows.filter((row) => row.criterion === criterion).map((row) => [row.trace_id, row.score]));
  const { prompts } = study.manifest;
  const halves = [[], []];
  for (const [i, prompt] of prompts.entries()) {
    const scored = (await study.traces(prompt)).filter(({ id }) => scores.has(id));
    halves[Number(i >= prompts.length / 2)].push(
      ...scored.map((trace) => ({ trace, isBroken: scores.get(trace.id) <= 3 })),
    );
  }
  return halves;
}

function countErrors(texts, threshold?: number) {
  const wrong = texts.filter(({ trace, isBroken }) => isBroken === (findApart(trace, threshold) === undefined));
  const missed = wrong.filter(({ isBroken }) => isBroken).length;
  return { missed, falseAlarms: wrong.length - missed, all: wrong.length };
}

test.each([
  ["samplers", "coherence", APART_RULE.threshold],
  ["sweep-gpt2", "fluency", APART_RULE.plainTextThreshold],
])(
  "on %s, the threshold is the best on one half, and docs/method.md gives its errors on the other",
  async (name, criterion, threshold) => {
    const [tuning, heldOut] = await splitLabelled(name, criterion);
    expect(least(range(3.5, 8, 0.5), (one) => countErrors(tuning, one).all)).toBe(threshold);
    const broken = heldOut.filter(({ isBroken }) => isBroken).length;
    const describe = ({ missed, falseAlarms }) =>
      `${missed} of ${broken} | ${falseAlarms} of ${heldOut.length - broken} |`;
    expect(method).toContain(`| ${threshold} nats | ${describe(countErrors(heldOut))}`);
  },
);

test("docs/method.md gives the rule's errors on a model that it was not tuned on", async () => {
  const texts = (await splitLabelled("sweep-smollm3", "coherence")).flat();
  const broken = texts.filter(({ isBroken }) => isBroken).length;
  const { missed, falseAlarms } = countErrors(texts);
  expect(method).toContain(`${missed} of ${broken} broken texts and flags ${falseAlarms} of ${texts.length - broken} `);
});
