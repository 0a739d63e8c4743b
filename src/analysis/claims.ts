// The paper's claims, each with the test that a study puts it to.
import { extent, greatest, least, mean as meanOfKnown, min, sort, sum } from "d3-array";
import { isKnown, mean } from "../math/aggregates.ts";
import { bootstrapMean, type Estimate, gapInterval, shareInterval } from "../math/bootstrap.ts";
import { forRanking, pairScore } from "../math/statistics.ts";
import { BASELINE_IDS } from "../metrics/features.ts";
import { reported, TABLE_2_FEATURES, TOP_FEATURE } from "../metrics/paper-features.ts";
import { summaryValue, type TraceSummary } from "../metrics/summary.ts";
import { percent, plural } from "../util/format.ts";
import type { Analysis } from "./analysis.ts";
import { matchPaperPanel, nameMembers, type PaperPanel } from "./panels.ts";
import { type Evidence, HOT, testFeatures, testHot, testHotHead, testPeople, testRanks } from "./preconditions.ts";
import { type Finding, judge, reaching, untested } from "./verdicts.ts";

export interface Claim {
  id: string;
  says: string;
  /** What a reader who has not met the paper needs in order to follow it. It must be true of any study. */
  note?: string;
  /** The id of the figure that shows the evidence. */
  figure: string;
  rule: string;
  /** The paper's value may depend on who ranked. */
  reported(panel: PaperPanel): string;
  test(evidence: Evidence): Finding;
}

const HOT_APPENDS = HOT.appends / HOT.positions;
const HOT_LEAK = 1 - reported.figure3.post_cum_on_pre90__mean["1.5"];
const HOT_WIDTH = reported.abstract.n95_q["1.5"];
const HOT_LAST = mean(Object.values(reported.figure1.ranked_last_of_500).map((judge) => judge["1.5"] / 500));
/** Section 3.3 of the paper. */
const HEAD_MASS = 0.95;
/** Two values of ρ that are this close count as equal. */
export const SAME_RHO = 0.01;
/** How far from a half a pair accuracy may be, and still count as chance. */
const NEAR_CHANCE = 0.1;
/** The spreads of |ρ| up to which the baselines count as alike, and as somewhat alike. */
const SPREADS = [0.05, 0.1];

const tenths = (share: number) => `${Number((100 * share).toFixed(1))}%`;
const decimal = (value: number) => value.toFixed(2).replace("-", "−");
const describeRhos = (values: number[]) =>
  `ρ ${[...new Set(extent(values).map((end = 0) => decimal(end)))].join(" to ")}`;
const reportedRho = (feature: string, panel: PaperPanel) =>
  reported.table2.find((row) => row.feature === feature)?.[panel] ?? Number.NaN;
const reportedGap = (panel: PaperPanel) => reportedRho(TOP_FEATURE, panel) - reported.figure4.best_baseline_abs[panel];

function estimateMean(byPrompt: TraceSummary[][], read: (trace: TraceSummary) => number): Estimate {
  return bootstrapMean(byPrompt.map((samples) => meanOfKnown(samples, read) ?? Number.NaN));
}

/** A share of all positions, as in Table 1. */
function estimateShare(byPrompt: TraceSummary[][], tally: (trace: TraceSummary) => number): Estimate {
  const ordered = sort(byPrompt, ([trace]) => trace.prompt_id);
  const [parts, wholes] = [tally, (trace: TraceSummary) => trace.positions].map((read) =>
    ordered.map((own) => sum(own, read)),
  );
  return { value: sum(parts) / sum(wholes), interval: shareInterval(parts, wholes), n: byPrompt.length };
}

/** Some of Table 2's features follow the ranks, each in the direction that the paper found. */
const testRho = (features: string[]) =>
  testFeatures((analysis, panel) => {
    const theirs = features.map((feature) => reportedRho(feature, matchPaperPanel(panel)));
    const signed = features.map((value, i) =>
      analysis.correlation({ value }, { panel }).byPrompt.map((rho) => Math.sign(theirs[i]) * rho),
    );
    // A feature that is constant within every prompt follows nothing.
    const rhos = signed.map((own) => mean(own.filter(isKnown)) || 0);
    const byPrompt = analysis.prompts.map((_, p) => mean(signed.map((own) => own[p]).filter(isKnown)));
    const estimate = { ...bootstrapMean(byPrompt), value: mean(rhos) };
    return judge(estimate, reaching(mean(theirs.map(Math.abs))), describeRhos(rhos));
  });

function rhoClaim(features: string[], wording: Pick<Claim, "id" | "says" | "note">): Claim {
  const named =
    features.length > 1
      ? `The mean ρ of ${features.join(", ")}, each in the paper’s direction`
      : `The ρ of ${features[0]}`;
  return {
    ...wording,
    figure: "table-2",
    rule: `${named}, against the panel’s rank.`,
    reported: (panel) => describeRhos(features.map((feature) => Math.abs(reportedRho(feature, panel)))),
    test: testRho(features),
  };
}

const correlateBaselines = (analysis: Analysis, panel: string) =>
  BASELINE_IDS.map((value) => {
    const { n, rho, byPrompt } = analysis.correlation({ value }, { panel });
    return { n, byPrompt, size: Math.abs(rho ?? 0) };
  });

/** The signs of the collapse, which the scorecard's sentence sums up. */
export const COLLAPSE: Claim[] = [
  {
    id: "hottest-last",
    says: "The text written at T = 1.5 is ranked least creative",
    figure: "figure-1",
    rule: `The share of prompts where the panel ranks that text below both others. Any panel is held to the ${tenths(HOT_LAST)} of the paper’s model judges.`,
    reported: (panel) => (panel === "llm" ? `${tenths(HOT_LAST)} of prompts` : "nearly always"),
    test: testRanks((analysis, panel) => {
      const ballots = analysis.rows({ panel }).filter((row) => row.every(isKnown));
      const last = bootstrapMean(ballots.map(([cool, warm, hot]) => Number(hot > Math.max(cool, warm))));
      return judge(last, reaching(HOT_LAST), `${tenths(last.value)}, by ${nameMembers(panel)}`);
    }),
  },
  {
    id: "appends",
    says: "Most of its tokens are drawn from outside the 200 likeliest",
    figure: "table-1",
    rule: "The share of all draws at T = 1.5 from outside the top K.",
    reported: () => percent(HOT_APPENDS),
    test: testHot((texts) => {
      const rate = estimateShare(texts, ({ appends }) => appends ?? 0);
      return judge(rate, reaching(HOT_APPENDS), percent(rate.value));
    }),
  },
  {
    id: "leak",
    says: "Even among those 200, probability leaks to implausible tokens",
    note: "The paper measures as if the 200 were everything, so this omits the rest.",
    figure: "check-leak",
    rule: "One minus post_cum_on_pre90__mean at T = 1.5.",
    reported: () => percent(HOT_LEAK),
    test: testHotHead((texts) => {
      const leak = estimateMean(texts, (trace) => 1 - summaryValue(trace, "post_cum_on_pre90__mean"));
      return judge(leak, reaching(HOT_LEAK), percent(leak.value));
    }),
  },
  {
    id: "width",
    says: "Nearly every token is drawn from a wide field",
    note: "Nine times in ten, it takes at least this many of the 200 to hold 95% of their chance.",
    figure: "figure-3",
    rule: "The mean of n95_q__p10 at T = 1.5. The paper does not say how it sums up this width over a text, so that is taken from its Table 2.",
    reported: () => `about ${HOT_WIDTH} tokens`,
    test: testHotHead((texts) => {
      const width = estimateMean(texts, (trace) => summaryValue(trace, "n95_q__p10"));
      return judge(width, reaching(HOT_WIDTH), plural(Math.round(width.value), "token"));
    }),
  },
];

export const BEST_MEASURE = rhoClaim([TOP_FEATURE], {
  id: "top-feature",
  says: "The number of plausible tokens predicts the creativity ranking",
  note: "This is the paper’s best measure, taken where the model is surest. Fewer is better.",
});

export const LEAD: Claim = {
  id: "lead",
  says: "It beats the four usual measures",
  note: "They are perplexity, entropy, the likeliest token’s lead, and compressed size.",
  figure: "check-ties",
  rule: `The ρ of ${TOP_FEATURE}, less the |ρ| of the best baseline. A lead comes with a catch if control_hottest, which knows only which text is the hottest, is no more than ${SAME_RHO} behind. The paper itself grants that the hottest texts drive its correlations (section 5.5).`,
  reported: (panel) => `by ${decimal(reportedGap(panel))}`,
  test: testFeatures((analysis, panel) => {
    const [top, control] = [TOP_FEATURE, "control_hottest"].map((value) => analysis.correlation({ value }, { panel }));
    const baselines = correlateBaselines(analysis, panel);
    const best = greatest(baselines, ({ size }) => size) ?? baselines[0];
    const rho = top.rho ?? 0;
    const value = rho - best.size;
    // The paired interval is of sizes, so it does not serve where the feature points the wrong way.
    const interval = rho > 0 ? gapInterval(top.byPrompt, best.byPrompt) : null;
    const found = value < 0 ? `behind by ${decimal(-value)}` : `by ${decimal(value)}`;
    const finding = judge({ value, interval, n: top.n }, reaching(reportedGap(matchPaperPanel(panel))), found);
    const hasCatch = ["holds", "weaker"].includes(finding.verdict) && (control.rho ?? 0) >= rho - SAME_RHO;
    return hasCatch
      ? { value, verdict: "qualified", found: `${found}, but so does just marking the hottest text` }
      : finding;
  }),
};

export const CLAIMS: { topic: string; claims: Claim[] }[] = [
  {
    topic: "Does hot text collapse?",
    claims: [
      ...COLLAPSE,
      {
        id: "head-mass",
        says: "The 200 likeliest still get nearly all the chance of being drawn",
        note: `The paper’s own count contradicts this: ${percent(HOT_APPENDS)} of its draws fell outside them.`,
        figure: "check-leak",
        rule: `The share of draws at T = 1.5 from within the top K, which estimates their mass. It holds from the ${tenths(HEAD_MASS)} of the paper’s section 3.3. Its Table 1 gives ${percent(1 - HOT_APPENDS)}.`,
        reported: () => `at least ${tenths(HEAD_MASS)}`,
        test: testHot((texts) => {
          const mass = estimateShare(texts, ({ positions, appends }) => positions - (appends ?? 0));
          return judge(mass, reaching(HEAD_MASS, HEAD_MASS), percent(mass.value));
        }),
      },
    ],
  },
  {
    topic: "Do the logits predict creativity?",
    claims: [
      BEST_MEASURE,
      LEAD,
      {
        id: "coherent-pair",
        says: "It cannot choose between the texts at T = 0.3 and T = 0.8",
        figure: "figure-pair",
        rule: `The pair accuracy of ${TOP_FEATURE} between those two, where the panel prefers one. It holds within ${NEAR_CHANCE} of a half, which is chance, and otherwise does not.`,
        reported: () => "equal at both",
        test: testFeatures((analysis, panel) => {
          const ranks = analysis.rows({ panel });
          const rows = analysis.rows({ value: TOP_FEATURE }, { panel });
          const scores = bootstrapMean(rows.map((row, p) => pairScore(row.map(forRanking), ranks[p], 0, 1)));
          const rule = (value: number) => (Math.abs(value - 0.5) <= NEAR_CHANCE ? "holds" : "fails");
          return judge(
            scores,
            rule,
            `picks the winner ${percent(Math.max(scores.value, 1 - scores.value))} of the time`,
          );
        }),
      },
      rhoClaim(TABLE_2_FEATURES.slice(1, 4), {
        id: "next-features",
        says: "Three measures of how wide the choice gets predict it too",
        note: "They are the tokens in the draw, the tokens that heat adds, and the entropy that it adds.",
      }),
      rhoClaim(TABLE_2_FEATURES.slice(4), {
        id: "last-features",
        says: "So do three measures of how far the probabilities move",
        note: "They are the KL and Jensen–Shannon divergences, and the belief that the draw covers.",
      }),
      {
        id: "baselines-alike",
        says: "The four usual measures all predict it equally well",
        figure: "figure-4",
        rule: `The spread of the baselines’ |ρ|. It holds up to ${SPREADS[0]}, and is weaker up to ${SPREADS[1]}.`,
        reported: (panel) => `within ${reported.figure4.baseline_spread[panel === "llm" ? "llm_below" : panel]}`,
        test: testFeatures((analysis, panel) => {
          const baselines = correlateBaselines(analysis, panel);
          const [worst, best] = [least, greatest].map((pick) => pick(baselines, ({ size }) => size) ?? baselines[0]);
          const value = best.size - worst.size;
          const spread = {
            value,
            interval: gapInterval(best.byPrompt, worst.byPrompt),
            n: min(baselines, ({ n }) => n) ?? 0,
          };
          const rule = (value: number) => (value <= SPREADS[0] ? "holds" : value <= SPREADS[1] ? "weaker" : "fails");
          return judge(spread, rule, `${decimal(value)} apart`);
        }),
      },
    ],
  },
  {
    topic: "Do people agree?",
    claims: [
      {
        id: "top-feature-people",
        says: "The number of plausible tokens predicts people’s rankings too",
        figure: "table-2",
        rule: `The ρ of ${TOP_FEATURE} against panel human.`,
        reported: () => describeRhos([reportedRho(TOP_FEATURE, "human")]),
        test: testPeople((evidence) => BEST_MEASURE.test({ ...evidence, panel: "human" })),
      },
      {
        id: "judges-people",
        says: "People rank the texts as the model judges do",
        figure: "figure-2",
        rule: "The ρ between the ranks of panel human and of the other panel.",
        reported: () => describeRhos([reported.figure2.human_majority_vs.averaged]),
        test: testPeople(
          testRanks((analysis, panel) => {
            if (panel === "human") return untested("no other panel to compare with");
            const { rho, rho_interval: interval, n } = analysis.correlation({ panel }, { panel: "human" });
            const value = rho ?? 0;
            return judge(
              { value, interval, n },
              reaching(reported.figure2.human_majority_vs.averaged),
              describeRhos([value]),
            );
          }),
        ),
      },
    ],
  },
];
