import { Analysis } from "../analysis/analysis.ts";
import type { Place } from "../analysis/axis.ts";
import { areAllSupplied, describeLeftOut } from "../analysis/left-out.ts";
import type { TraceSummary } from "../metrics/summary.ts";
import { type Manifest, promptIds, studyCaveats } from "../study/manifest.ts";
import { castOn, joinOwnRankings, type Ranking, type StoredRanking } from "../study/rankings.ts";
import type { Rating } from "../study/ratings.ts";
import { conditionName } from "../trace/condition.ts";
import { arePlain, shortId } from "../trace/setups.ts";
import { type BuiltFigure, completeFigure, describeOpenStudy } from "./built-figure.ts";
import { comparesSweep } from "./chart-data.ts";
import { allPanels, type Choices, type FigureInput, figureInput, type NamedStudy } from "./context.ts";
import { drilldownRows } from "./drilldown.ts";
import { FIGURE, type Figure, SECTIONS, type Section } from "./figures.ts";
import { scopeName } from "./format.ts";
import { IdleWork } from "./idle-work.ts";
import { nameStudy } from "./multi-study.ts";
import type { Mark } from "./spec.ts";

/** The figures that most readers filter, and whose bootstraps are most of the work. */
const PREPARED = ["scorecard", "table-2"];
/** Families past this many are analysed only when they are chosen. */
const MOST_PREPARED = 8;

/** A study in one variant. */
export interface StudyData {
  name: string;
  manifest: Manifest;
  variant: string;
  summaries: TraceSummary[];
  rankings: Ranking[];
  /** The ballots in the reader's browser, on any study. */
  ownRankings?: StoredRanking[];
  /** Only for a figure that needs them. */
  ratings?: Rating[];
}

/** It names stored data by their keys. */
export interface FigureRequest {
  /** The open study in the page's variant, and then in any further ones. */
  own: string[];
  others: string[];
  /** A sentence on each study that is missing from `others`. */
  leftOut?: string[];
  family: string;
  panel: string;
  /** Those of the open study that the reader has picked. */
  conditions?: string[];
  choices?: Choices;
}

export type FigureOutline = Omit<Figure, "build">;

/** Does all of Figures' arithmetic, in a worker. It is sent each study once, and answers with plain data. */
export class FigureBuilder {
  private readonly stored = new Map<string, StudyData>();
  private readonly analysed = new Map<string, NamedStudy>();
  private readonly built = new Map<string, BuiltFigure | null>();
  /** The last request for each figure that is prepared for the other families. */
  private readonly prepared = new Map<string, FigureRequest>();
  private readonly ahead = new IdleWork();

  store(key: string, data: StudyData): void {
    const { rankings, ownRankings = [], summaries } = data;
    const own = ownRankings.length > 0 ? castOn(ownRankings, summaries) : [];
    this.stored.set(key, { ...data, rankings: own.length > 0 ? joinOwnRankings(rankings, own) : rankings });
  }

  outline(): Section<FigureOutline>[] {
    return SECTIONS.map((section) => ({ ...section, figures: section.figures.map(({ build, ...figure }) => figure) }));
  }

  /** What the page says of the study before its first figure. */
  introduce(request: FigureRequest) {
    const input = this.input(request);
    const { analysis } = input;
    return {
      panels: allPanels(analysis),
      isAllSupplied: areAllSupplied(analysis.summaries),
      matchesFilters: analysis.prompts.length > 0 && input.panels.length > 0,
      provenance: `${describeOpenStudy(input)}; ${scopeName(analysis.variant)}`,
      caveats: [...studyCaveats(input.study.manifest), ...describeLeftOut(analysis)],
      conditions: { all: analysis.studyConditions, compared: analysis.axis.conditions.map(({ id }) => id) },
    };
  }

  /** A figure, or null where it does not apply. */
  build(id: string, request: FigureRequest): BuiltFigure | null {
    const figure = this.buildOnce(id, request);
    if (PREPARED.includes(id)) this.prepared.set(id, request);
    this.ahead.start(this.prepareFamilies());
    return figure;
  }

  /** The prompts behind a mark, or null where it names a study that is not among the request's. */
  drilldown(mark: Mark, request: FigureRequest) {
    const { study: own, others } = this.input(request);
    const study = mark.study === undefined ? own : [...others, own].find(({ name }) => name === mark.study);
    if (!study) return null;
    const { name, manifest } = study;
    // Table 1 also lists conditions that are not compared.
    const isApart = study === own && mark.condition && own.analysis.axis.find(mark.condition) < 0;
    const { analysis } = isApart ? this.analyze(request.own, request.family, [mark.condition ?? ""]) : study;
    const { axis, studyConditions } = analysis;
    const texts = new Map(manifest.prompts.map(({ id, text }) => [id, text]));
    const rows = drilldownRows(analysis, mark).map((row) => ({ ...row, text: texts.get(row.prompt) ?? row.prompt }));
    const places = mark.pair ?? [mark.condition ?? mark.temperature ?? []].flat();
    const nameCondition = (place: Place) => {
      const condition = axis.conditions[axis.find(place)];
      return condition ? conditionName(condition, studyConditions) : `T = ${place}`;
    };
    return {
      study: name,
      studyName: nameStudy(manifest),
      variant: analysis.variant,
      temperatures: analysis.temperatures,
      labels: axis.labels,
      legend: axis.legend,
      where: places.map(nameCondition).join(" and "),
      /** What Explore is to show, where temperatures do not say it. */
      conditions: arePlain(studyConditions) ? undefined : axis.conditions.map((one) => shortId(one, studyConditions)),
      rows,
    };
  }

  private buildOnce(id: string, request: FigureRequest): BuiltFigure | null {
    const key = JSON.stringify([id, request]);
    if (!this.built.has(key)) {
      // The figures of samplers show every condition.
      const input = this.input(FIGURE[id].needs.includes("samplers") ? { ...request, conditions: undefined } : request);
      this.built.set(key, completeFigure(FIGURE[id], input, request.leftOut));
    }
    return this.built.get(key) ?? null;
  }

  private input({ own, others, family, panel, conditions, choices }: FigureRequest): FigureInput {
    const study = this.analyze(own, family, conditions);
    // Among the sweeps, the open study is drawn under the picked conditions, if those are a sweep.
    const isPicked = (key: string) => this.stored.get(key)?.name === study.name && comparesSweep(study.analysis);
    const compared = others.map((key) => this.analyze([key], family, isPicked(key) ? conditions : undefined));
    return figureInput(study, { others: compared, panel, choices });
  }

  private analyze(keys: string[], family: string, conditions?: string[]): NamedStudy {
    const id = JSON.stringify([keys, family, conditions]);
    const known = this.analysed.get(id);
    if (known) return known;
    const variants = keys.map((key) => this.stored.get(key) as StudyData);
    const [{ name, manifest, variant, rankings, ratings }] = variants;
    const prompts = promptIds(manifest, family);
    const summaries = new Map(variants.map((data) => [data.variant, data.summaries]));
    const analysis = family
      ? this.analyze(keys, "", conditions).analysis.withPrompts(prompts)
      : new Analysis({ prompts, conditions, variant, summaries, rankings, ratings });
    const study = { name, manifest, family, analysis };
    this.analysed.set(id, study);
    return study;
  }

  /** Builds some figures for the other families while the reader reads. Table 2 may be long, so it goes row by row. */
  private *prepareFamilies() {
    for (const [id, request] of this.prepared) {
      const { own, conditions, choices } = request;
      const { prompts } = this.analyze(own, "", conditions).manifest;
      for (const family of [...new Set(["", ...prompts.map(({ family = "" }) => family)])].slice(0, MOST_PREPARED)) {
        const { analysis } = this.analyze(own, family, conditions);
        for (const panel of analysis.panels.keys()) {
          for (const value of choices?.rows ?? []) yield analysis.correlation({ value }, { panel }).rho_interval;
        }
        yield this.buildOnce(id, { ...request, family });
      }
    }
  }
}
