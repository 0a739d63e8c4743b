// What a study must have before a claim is put to it. Each wraps a claim's test, and otherwise says why it is untested.
import { max } from "d3-array";
import { COMMON_K, reported } from "../metrics/paper-features.ts";
import type { TraceSummary } from "../metrics/summary.ts";
import { isLikePaper } from "../trace/condition.ts";
import { count, plural } from "../util/format.ts";
import type { Analysis } from "./analysis.ts";
import { type Finding, untested } from "./verdicts.ts";

/** An analysis, the panels that may be consulted, and the one whose ranks the features are set against. */
export interface Evidence {
  analysis: Analysis;
  panels: string[];
  panel?: string;
}

export const HOT = reported.table1[2];
/** A text takes time to collapse, so shorter ones are no fair test. */
const LEAST_LENGTH = reported.setup.max_new_tokens / 2;

export const CONDITION_RULES = [
  `Claims about T = ${HOT.temperature} need one model at that temperature with no cut, texts that reach ${LEAST_LENGTH} tokens, and the paper’s K = ${HOT.k}. The leak and the width are judged only within that head, since the paper has no value for the whole vocabulary.`,
  `Claims about rankings need one model ranked at the paper’s three temperatures with no cut. Within the head, those about features also need a K of ${COMMON_K} or more.`,
  "The model need not be the paper’s, so a verdict says whether a claim carries over to this study, and not whether the paper measured its own model rightly.",
];

/** Why these traces' heads will not do, if they will not. */
function faultHeads(traces: TraceSummary[], isFit: (k: number) => boolean): Finding | undefined {
  const unfit = traces.find(({ k }) => k === null || !isFit(k));
  return unfit && untested(unfit.k === null ? "K is not stated" : `it keeps the top ${count(unfit.k)} logits`);
}

/** A test of the texts at the paper's hottest temperature, which it is given by prompt. */
export function testHot(test: (byPrompt: TraceSummary[][]) => Finding) {
  return ({ analysis }: Evidence): Finding => {
    const hot = analysis.listed.filter((one) => isLikePaper(one) && one.sampler.temperature === HOT.temperature);
    if (hot.length === 0) return untested(`no texts at T = ${HOT.temperature} without a cut`);
    if (hot.length > 1) return untested("several models; pick one’s conditions");
    const byPrompt = analysis.samplesUnder(hot[0]).filter((samples) => samples.length > 0);
    const traces = byPrompt.flat();
    const longest = max(traces, ({ positions }) => positions) ?? LEAST_LENGTH;
    if (longest < LEAST_LENGTH) return untested(`no text is longer than ${plural(longest, "token")}`);
    return faultHeads(traces, (k) => k === HOT.k) ?? test(byPrompt);
  };
}

/** The same, for a value that depends on the scope. */
export function testHotHead(test: (byPrompt: TraceSummary[][]) => Finding) {
  return (evidence: Evidence): Finding =>
    evidence.analysis.variant === "full" ? untested("the filter is on the whole vocabulary") : testHot(test)(evidence);
}

/** A test against a panel's ranks. */
export function testRanks(test: (analysis: Analysis, panel: string) => Finding) {
  return ({ analysis, panel }: Evidence): Finding => {
    if (panel === undefined) return untested("no rankings");
    return analysis.axis.isPapers ? test(analysis, panel) : untested("not the paper’s three conditions");
  };
}

export const testFeatures = (test: (analysis: Analysis, panel: string) => Finding) =>
  testRanks((analysis, panel) => {
    const traces = analysis.variant === "full" ? [] : analysis.compared;
    return faultHeads(traces, (k) => k >= COMMON_K) ?? test(analysis, panel);
  });

/** A test that is put to the panel of people, whoever the others are put to. */
export function testPeople(test: (evidence: Evidence) => Finding) {
  return (evidence: Evidence): Finding => {
    if (evidence.analysis.raters("human").length === 0) return untested("no person has ranked them");
    return evidence.panels.includes("human") ? test(evidence) : untested("people are filtered out");
  };
}
