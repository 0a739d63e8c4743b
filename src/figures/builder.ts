import { Analysis } from "../analysis/analysis.ts";
import type { Place } from "../analysis/axis.ts";
import { areAllSupplied, describeLeftOut } from "../analysis/left-out.ts";
import { describeMembers } from "../analysis/panels.ts";
import type { TraceSummary } from "../metrics/summary.ts";
import { type Manifest, promptIds, studyCaveats } from "../study/manifest.ts";
import type { Ranking } from "../study/rankings.ts";
import type { Rating } from "../study/ratings.ts";
import { conditionName } from "../trace/condition.ts";
import { modelName } from "../trace/provenance.ts";
import { arePlain, shortId } from "../trace/setups.ts";
import { plural } from "../util/format.ts";
import { comparesSweep } from "./chart-data.ts";
import {
  allPanels,
  type Choices,
  type FigureInput,
  figureInput,
  lacksRankings,
  type NamedStudy,
  rankedPanels,
} from "./context.ts";
import { drilldownRows } from "./drilldown.ts";
import { FIGURE, type Figure, SECTIONS, type Section } from "./figures.ts";
import { scopeName } from "./format.ts";
import { describePrompts, describeSetups, nameStudy } from "./multi-study.ts";
import { OTHER_CONDITIONS } from "./paper-values.ts";
import type { Mark } from "./spec.ts";

/** Families past this many are analysed only when they are chosen. */
const MOST_PREPARED = 8;
/** Work done ahead starts once the page has settled, and comes in slices too short to hold up a request. */
const SETTLE_MS = 400;
const SLICE_MS = 8;

/** A study in one variant. */
export interface StudyData {
  name: string;
  manifest: Manifest;
  variant: string;
  summaries: TraceSummary[];
  rankings: Ranking[];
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
export type BuiltFigure = NonNullable<ReturnType<FigureBuilder["build"]>>;

function describeOpenStudy(input: FigureInput): string {
  const { analysis, study } = input;
  const models = study.manifest.provenance.map(
    (source) =>
      modelName(source) +
      (source.weights_sha256 ? ` · weights ${source.weights_sha256.slice(0, 12)}` : "") +
      (source.seed === undefined ? "" : ` · seed ${source.seed}`),
  );
  const raters = rankedPanels(input).map((panel) => {
    const ranked = analysis.column({ panel }, 0).length;
    return `${describeMembers(panel, analysis.raters(panel).join(", "))} ranked ${plural(ranked, "prompt")}`;
  });
  return [
    ...[...new Set(models)].slice(0, 3),
    describePrompts(study),
    describeSetups(analysis),
    ...raters,
  ]
    .filter(Boolean)
    .join("; ");
}

/** What keeps every figure of rankings from standing beside the paper's. */
function describeRankings(input: FigureInput): string[] {
  const lacks = lacksRankings(input);
  return lacks.length > 0 || input.analysis.axis.isPapers ? lacks : [OTHER_CONDITIONS];
}

/** Does all of Figures' arithmetic, in a worker. It is sent each study once, and answers with plain data. */
export class FigureBuilder {
  private readonly stored = new Map<string, StudyData>();
  private readonly analysed = new Map<string, NamedStudy>();
  private timer?: ReturnType<typeof setTimeout>;

  store(key: string, data: StudyData): void {
    this.stored.set(key, data);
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

  /**
   * A figure with its provenance, or null where it does not apply. Its `caveats` are of the whole study: the page says
   * them once, under the scorecard, and an export carries them along.
   */
  build(id: string, request: FigureRequest) {
    const { name, needs, build } = FIGURE[id];
    // The figures of samplers show every condition.
    const input = this.input(needs.includes("samplers") ? { ...request, conditions: undefined } : request);
    const spec = build(input);
    if (request.choices) this.prepareFamilies(request);
    if (!spec) return null;
    const own = spec.source ? undefined : input.study.manifest;
    const ofRankings = describeRankings(input);
    const lacks = spec.scorecard ? ofRankings : (spec.lacks ?? []);
    const shared = spec.chart ? lacks.filter((note) => ofRankings.includes(note)) : [];
    // What the source left out changes every number but the raters' own.
    const ofSource = own && spec.chart && !spec.aboutRaters ? studyCaveats(own) : [];
    const { legend } = input.analysis.axis;
    return {
      ...spec,
      ...(own && legend && spec.chart?.kind === "lines" && { caption: `${legend} ${spec.caption}` }),
      id,
      name,
      lacks: [...lacks.filter((note) => !shared.includes(note)), ...(request.leftOut ?? [])],
      caveats: [...shared, ...ofSource],
      description: own?.description,
      provenance: `${spec.source ?? describeOpenStudy(input)}; ${spec.scope ?? scopeName(input.analysis.variant)}.`,
    };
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
    const analysis = new Analysis({
      prompts: promptIds(manifest, family),
      studyPrompts: promptIds(manifest),
      conditions,
      variant,
      summaries: new Map(variants.map((data) => [data.variant, data.summaries])),
      rankings,
      ratings,
    });
    const study = { name, manifest, family, analysis };
    this.analysed.set(id, study);
    return study;
  }

  /** Table 2's bootstraps are most of the work, so the other families' are computed while the reader reads. */
  private prepareFamilies(request: FigureRequest): void {
    const work = this.correlateFamilies(request);
    const slice = () => {
      const end = performance.now() + SLICE_MS;
      while (performance.now() < end) if (work.next().done) return;
      this.timer = setTimeout(slice);
    };
    clearTimeout(this.timer);
    this.timer = setTimeout(slice, SETTLE_MS);
  }

  private *correlateFamilies({ own, conditions }: FigureRequest) {
    const { prompts } = this.analyze(own, "", conditions).manifest;
    for (const family of [...new Set(["", ...prompts.map(({ family = "" }) => family)])].slice(0, MOST_PREPARED)) {
      const { analysis } = this.analyze(own, family, conditions);
      for (const panel of analysis.panels.keys()) {
        for (const value of analysis.featureIds()) yield analysis.correlation({ value }, { panel });
      }
    }
  }
}
