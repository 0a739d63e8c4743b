// The paper's Figures 1 and 2, which are about the rankings alone.

import type { Analysis } from "../analysis/analysis.ts";
import { nameMembers } from "../analysis/panels.ts";
import { isKnown, mean } from "../math/aggregates.ts";
import { forRanking } from "../math/statistics.ts";
import { reported } from "../metrics/paper-features.ts";
import { count } from "../util/format.ts";
import {
  allPairs,
  buildLine,
  conditionAxis,
  correlationPoint,
  lineChart,
  listSeparator,
  rhoBars,
} from "./chart-data.ts";
import { type Context, lacksRankings, rankedPanels, stateOfPanel, wantsPeople } from "./context.ts";
import { formatRange, rho } from "./format.ts";
import type { BarGroup, BarRow, FigureSpec, LinePanel, Tone } from "./spec.ts";

/** Raters past this many count in their panel's mean, but are not drawn one by one. */
const MOST_RATERS = 6;
const RATER_TONES: Tone[] = ["cool", "warm", "hot", "baseline"];

export const drawnRaters = (analysis: Analysis, panel: string) => analysis.raters(panel).slice(0, MOST_RATERS);

function rankPanel(analysis: Analysis, panel: string): LinePanel {
  const several = analysis.raters(panel).length > 1;
  const lines = drawnRaters(analysis, panel).map((rater, i) => {
    const against = several ? { panel, without: rater } : undefined;
    return buildLine(analysis, { panel, rater }, { label: rater, tone: RATER_TONES[i % RATER_TONES.length], against });
  });
  if (several) lines.push(buildLine(analysis, { panel }, { label: "their mean", tone: "control" }));
  const worst = analysis.temperatures.length;
  return {
    title: `Mean rank by ${nameMembers(panel)}, best at the top`,
    ...conditionAxis(analysis),
    lines,
    format: "rank",
    domain: [worst, 1],
  };
}

function firstAndLast(analysis: Analysis, panel: string, rater: string): string {
  const ballots = analysis.rows({ panel, rater }).filter((row) => isKnown(row[0]));
  const times = (t: number, pick: typeof Math.min) => count(ballots.filter((row) => row[t] === pick(...row)).length);
  const last = analysis.temperatures.length - 1;
  const { names } = analysis.axis;
  const firsts = names.map((name, t) => `${name} on ${times(t, Math.min)}`).join(listSeparator(analysis));
  return `Of ${count(ballots.length)} prompts, ${rater} put first (ties included) ${firsts}; and ${names[last]} last on ${times(last, Math.max)}.`;
}

function statePreference(analysis: Analysis, panel: string): string {
  const { names, noun } = analysis.axis;
  const ranks = names.map((_, t) => forRanking(mean(analysis.column({ panel }, t))));
  const [best, worst] = [Math.min(...ranks), Math.max(...ranks)];
  const list = (rank: number) => names.filter((_, t) => ranks[t] === rank).join(" and ");
  return best === worst
    ? `On average, ${nameMembers(panel)} rank every ${noun} alike`
    : `On average, ${nameMembers(panel)} put ${list(best)} first and ${list(worst)} last`;
}

export function figure1(context: Context): FigureSpec {
  const { analysis, panels } = context;
  const ranked = rankedPanels(context);
  const charted = ranked.map((panel) => rankPanel(analysis, panel));
  const { ranked_first_of_500: first, ranked_last_of_500: last, humans } = reported.figure1;
  const judges = (Object.keys(first) as (keyof typeof first)[]).map(
    (judge) =>
      `Of 500 prompts, ${judge} put first T = 0.3 on ${first[judge]["0.3"]} and T = 0.8 on ${first[judge]["0.8"]}; and T = 1.5 last on ${last[judge]["1.5"]}.`,
  );
  const people = `Three people ranked ${humans.ballots.join(", ")} prompts. The mean rank at T = 1.5 was ${humans["mean_rank_at_1.5"]}, and those at 0.3 and 0.8 were ${humans["gap_between_0.3_and_0.8"]}.`;
  return {
    title: stateOfPanel(context, (panel) => statePreference(analysis, panel)),
    caption:
      "Each rater saw a prompt’s responses blind, and ranked them by creativity, 1 for the best. The paper’s text gives counts and bounds but no mean ranks, so its values are in the notes.",
    chart: lineChart(2, charted),
    notes: ranked.flatMap((panel) => drawnRaters(analysis, panel).map((rater) => firstAndLast(analysis, panel, rater))),
    reported: [...(panels.includes("llm") ? judges : []), ...(panels.includes("human") ? [people] : [])],
    lacks: lacksRankings(context),
    wantsPeople: wantsPeople(context),
  };
}

/** ρ for each pair of a panel's raters who have a prompt in common. */
export function raterPairs(analysis: Analysis, panel: string): BarRow[] {
  return allPairs(drawnRaters(analysis, panel))
    .map(([a, b]) => ({
      label: `${a} with ${b}`,
      ...correlationPoint(analysis, { panel, rater: a }, { panel, rater: b }),
    }))
    .filter((row) => row.n);
}

function withinPanel(analysis: Analysis, panel: string): BarGroup {
  const rows = raterPairs(analysis, panel);
  const average = mean(rows.map((row) => row.value ?? Number.NaN));
  const rules: BarGroup["rules"] = rows.length > 1 ? [{ value: average, label: `mean ${rho(average)}` }] : [];
  if (panel === "llm")
    rows.push({ label: "gpt-4o with gemini-2.5-pro", reported: reported.figure1.judge_agreement.mean });
  if (panel === "human") {
    const { mean: ceiling, ...pairs } = reported.figure2.inter_human;
    for (const [pair, value] of Object.entries(pairs))
      rows.push({ label: `rater ${pair.replace("-", " with rater ")}`, reported: value });
    rules.push({ value: ceiling, label: `paper’s mean ${rho(ceiling)}`, reported: true });
  }
  return { title: `Among ${nameMembers(panel)}`, rows, rules };
}

function againstPeople({ analysis, panels }: Context, panel: string): BarGroup {
  const row = (label: string, rater?: string) => ({
    label,
    ...correlationPoint(analysis, { panel, rater }, { panel: "human" }),
  });
  const rows: BarRow[] = drawnRaters(analysis, panel)
    .map((rater) => row(rater, rater))
    .filter(({ n }) => n);
  const { averaged, ...judges } = reported.figure2.human_majority_vs;
  const isPapers = panel === "llm" && panels.includes("llm");
  if (isPapers) rows.push(...Object.entries(judges).map(([label, value]) => ({ label, reported: value })));
  if (rows.length > 1) rows.push({ ...row("their average"), reported: isPapers ? averaged : undefined });
  return { title: `People against ${nameMembers(panel)}`, rows };
}

function stateAgreement(context: Context): string {
  const parts = rankedPanels(context).flatMap((panel) => {
    const rhos = raterPairs(context.analysis, panel).map(({ value = 0 }) => value);
    return rhos.length > 0 ? `ρ = ${formatRange(rhos)} among ${nameMembers(panel)}` : [];
  });
  return parts.length > 0 ? `Agreement is ${parts.join(", and ")}` : "No panel here has two raters to compare";
}

export function figure2(context: Context): FigureSpec {
  const { analysis, panels } = context;
  const others = panels.filter((panel) => panel !== "human");
  const people = panels.includes("human")
    ? [withinPanel(analysis, "human"), ...others.map((panel) => againstPeople(context, panel))]
    : [];
  return {
    aboutRaters: true,
    title: stateAgreement(context),
    caption:
      "ρ is 1 where two rankings of a prompt are the same, and −1 where they are opposite; it is averaged over prompts. The paper takes agreement between people as the ceiling for any judge.",
    chart: rhoBars([...people, ...others.map((panel) => withinPanel(analysis, panel))]),
    lacks: rankedPanels(context)
      .filter((panel) => analysis.raters(panel).length === 1)
      .map((panel) => `Panel ${panel} has one rater, and a pair needs two.`),
  };
}
