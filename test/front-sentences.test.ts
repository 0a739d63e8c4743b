// Each sentence of the front page, at every position of its control, against the plain definitions.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { range, sum } from "d3";
import { describe, expect, test } from "vitest";
import { analyzeStudy } from "../src/analysis/analyze-study.ts";
import { describeChoice, describePassage, listPassages, nameSetup } from "../src/app/front/passages.ts";
import { correlateTopFeature, describeClaims, listClaims } from "../src/app/front/sections/claims.ts";
import { chooseExample, HEATS, OPENING_TOKENS, readExample } from "../src/app/front/sections/example.ts";
import { cutAt, describeLeak, describeOrders, readBothOrders } from "../src/app/front/sections/leak-sentences.ts";
import { describeLifetimes, listLifetimes } from "../src/app/front/sections/lifetimes.ts";
import { describeBelief, describeDividing, listScoreRows } from "../src/app/front/sections/score-rows.ts";
import { findApart } from "../src/metrics/apart.ts";
import { BUNDLED_STUDY, siteStudies, studyIndex } from "../src/site/site-studies.ts";
import { fitPreview } from "../src/site/social-preview.ts";
import { findFrontStudy } from "../src/study/listing.ts";
import { openingPrompt } from "../src/study/manifest.ts";
import { openStudyFolder } from "../src/study/stores/node/folder.ts";
import { makeCondition } from "../src/trace/condition.ts";
import { cutHeads } from "../src/trace/trace.ts";
import { plainPercent, plural, tokenPercent } from "../src/util/format.ts";
import { logSoftmax } from "./support/numbers.ts";
import { FIXTURE_STUDY, ROOT } from "./support/paths.ts";
import { keepAsReference } from "./support/reference-cuts.ts";

const SWEEP = join(BUNDLED_STUDY, "../sweep-1-7b");
const sweep = await openStudyFolder(SWEEP);
const traces = await sweep.traces(openingPrompt(sweep.manifest));
const vocabulary = await sweep.vocabulary();

const spell = (phrase) => phrase.map((part) => part.text ?? part).join("");
function listLogits({ head, tail, rank, depth }) {
  const rest = tail ? [...tail.depths].flatMap((own, i) => new Array(tail.counts[i]).fill(own)) : [];
  return [...head, ...(!tail && rank > head.length ? [depth] : rest)].map((own) => -own / 64);
}
const softmax = (logits, temperature = 1) => logSoftmax(logits, temperature).map(Math.exp);
function countPlausible(p) {
  let [width, mass] = [0, 0];
  while (mass < 0.9 - 1e-9) mass += p[width++];
  return width;
}

test("each recorded text is shown whole, and its long shots are the words with a token from outside the set", () => {
  const passages = listPassages(traces);
  expect(passages.map(({ trace }) => trace.temperature)).toEqual(sweep.manifest.temperatures);
  for (const passage of passages) {
    const { trace, words } = passage;
    expect(words.map(({ text }) => text).join("")).toBe(trace.text);
    const longShots = words.filter(({ isLongShot }) => isLongShot).length;
    const said = spell(describePassage(passage));
    expect(said).toContain(longShots ? `with ${plural(longShots, "long shot")}` : "no long shot");
    expect(said.includes("comes apart")).toBe(findApart(trace) !== undefined);
    for (const { position, isLongShot } of words.slice(0, 6)) {
      const step = trace.steps[position];
      expect(isLongShot).toBe(step.rank > countPlausible(softmax(listLogits(step))));
    }
    for (const { position } of words) {
      const { rank } = trace.steps[position];
      const place = rank === 1 ? "its favourite" : `its ${rank.toLocaleString("en")}`;
      expect(spell(describeChoice(passage, position))).toContain(place);
    }
  }
  expect(spell(describePassage(passages[0]))).toContain("no long shot");
  expect(spell(describePassage(passages.at(-1)))).toContain("comes apart");
});

test("a model or a cut is named only where the study has another, or cuts", () => {
  const [cool, hot, cut] = [{ temperature: 0.5 }, { temperature: 2 }, { temperature: 2, top_k: 5 }].map((sampler) =>
    makeCondition({ model: "m" }, sampler),
  );
  expect([nameSetup(cool, [cool, hot]), nameSetup(hot, [hot, cut]), nameSetup(cut)]).toEqual([
    "",
    "Shown here: no cut. ",
    "Shown here: top-k 5. ",
  ]);
});

const supplied = { ...traces[4], origin: "supplied" };

describe.each([
  ["the bundled sweep", traces],
  ["a study with no tail", traces.map((trace) => cutHeads(trace, 5))],
  ["one candidate, under greedy", [{ ...cutHeads(traces[0], 1), temperature: 0 }]],
  ["a supplied text of one token", [{ ...supplied, steps: supplied.steps.slice(0, 1) }]],
])("on %s", (_, own) => {
  const passages = listPassages(own);
  const example = chooseExample("main", passages, vocabulary);
  const logits = listLogits(example.trace.steps[example.position]);
  const p = softmax(logits);
  const width = countPlausible(p);

  test("only a token that the model drew is said to be its pick", () => {
    expect(spell(describeChoice(passages[0], 0)).includes("it picked")).toBe(own[0].origin === "sampled");
  });

  test("the model is called sure, leaning or torn as its top token has it", () => {
    for (const position of range(Math.min(OPENING_TOKENS, example.trace.steps.length))) {
      const [top] = softmax(listLogits(example.trace.steps[position]));
      const said = spell(describeBelief({ ...example, position }));
      expect(said).toContain(top >= 0.9 ? "sure" : top > 0.5 ? "leans" : "torn");
      expect(said).toContain(tokenPercent(top));
      expect(said.includes("Among the recorded")).toBe(!own[0].steps[0].tail);
    }
  });

  test("the table's sums are softmax's, and the leak goes the way that is said", () => {
    for (const t of HEATS) {
      const q = softmax(logits, t);
      const { rows, total } = listScoreRows(example, t);
      expect(sum(rows, (row) => row.weight) / total).toBeCloseTo(1, 9);
      for (const [i, row] of rows.entries()) {
        expect(row.q).toBeCloseTo(row.logit === undefined ? sum(q.subarray(i)) : q[i], 9);
        expect(row.weight / total).toBeCloseTo(row.q, 9);
      }
      const dividing = spell(describeDividing(example, t));
      expect(dividing).toContain(`drawn ${tokenPercent(q[0])} of the time`);
      expect(dividing).toContain(t === 1 ? "nothing changes" : t < 1 ? "widen" : "narrow");

      const leak = spell(describeLeak(readExample(example, { temperature: t })));
      const [leaked, believed] = [q, p].map((side) => plainPercent(sum(side.subarray(width))));
      const way = leaked === believed ? "as the model itself" : t > 1 ? "up from" : "down from";
      expect(leak).toContain(`holds ${plural(width, "token")}`);
      expect(leak).toContain(width === logits.length ? "no leak" : `${leaked} of draws land outside it, ${way}`);
    }
  });

  test("each order keeps what the reference cut keeps, and only heating first leaks", () => {
    for (const t of HEATS) {
      const [before, after] = readBothOrders(example, t);
      const kept = keepAsReference(logits, cutAt(t, "after"), range(logits.length)).length;
      expect([before.kernel.q.kept, before.leakage, after.kernel.q.kept]).toEqual([width, 0, kept]);
      expect(after.leakage > 0).toBe(kept > width);
      const said = spell(describeOrders(before, after));
      expect(said).toContain(kept === width ? "no difference" : t < 1 ? "Cooling first" : "Heating first");
      expect(said.includes("still leaks")).toBe(kept > width);
    }
  });
});

test("the texts that are said to come apart are those that do, at each temperature", async () => {
  const all = listLifetimes((await analyzeStudy(sweep, { scope: "full", diagnostics: true })).analysis);
  const recorded = [];
  for await (const { traces } of sweep.eachPrompt({ ids: true })) recorded.push(...traces);
  expect(all.map(({ temperature }) => temperature)).toEqual(sweep.manifest.temperatures);
  for (const lifetimes of all) {
    const own = recorded.filter(({ temperature }) => temperature === lifetimes.temperature);
    const places = own.flatMap((trace) => findApart(trace) ?? []).sort((a, b) => b - a);
    const said = spell(describeLifetimes(lifetimes));
    expect(lifetimes.texts.map(({ apartAt }) => apartAt).filter(Number.isFinite)).toEqual(places);
    expect(said).toContain(`${places.length || "none"} of 24 texts came apart`);
    if (places.length >= 12) expect(said).toContain(`half-life of ${plural(lifetimes.halfLife, "token")}`);
    if (places.length === 0) expect(said).not.toContain("half-life");
    expect(said).not.toMatch(/NaN|undefined/);
  }
});

test("the paper's values stand beside those that docs/results.md gives for the study", async () => {
  const { analysis } = await analyzeStudy(await openStudyFolder(BUNDLED_STUDY), { scope: "head" });
  const claims = [0.3, 0.8, 1.5].map((t) => listClaims(analysis, t));
  const list = (side, i, format) => claims.map((pair) => format(pair[i][side])).join(" | ");
  const row = (i, format) => `| paper | ${list("reported", i, format)} |\n| | here | ${list("own", i, format)} |`;
  const results = readFileSync(join(ROOT, "docs/results.md"), "utf8");
  expect(results).toContain(row(0, (leak) => (1 - leak).toFixed(3)));
  expect(results).toContain(row(1, (share) => share && (100 * share).toFixed(2)));
  const { reported, own } = correlateTopFeature(analysis);
  expect(results).toContain(`| ${reported} | ${own.toFixed(3)} [`);
  expect(spell(describeClaims(1.5, claims[2]))).toContain("reports a leak of 13%, and this study measures 18%");
});

test("only a site of the bundled studies has their article and its preview", async () => {
  const find = async (folders) => findFrontStudy(JSON.parse(await studyIndex(siteStudies(folders))));
  expect(await find([])).toEqual({ name: "sweep-1-7b", isBundled: true });
  expect(await find([FIXTURE_STUDY, SWEEP])).toEqual({ name: "main", isBundled: false });

  const html = readFileSync(join(ROOT, "index.html"), "utf8").replaceAll("/src/app/front/", "./assets/");
  const published = fitPreview(html, true, new URL("https://example.org/scope"));
  expect(published.match(/:image" content="https:\/\/example.org\/scope\/assets\/preview.png"/g)).toHaveLength(2);
  expect(fitPreview(html, true, new URL("https://example.org/scope/index.html"))).toBe(published);
  expect(fitPreview(html, false)).not.toMatch(/og:|twitter:/);
  expect(fitPreview(html, false)).toContain("<title>");
});
