// A figure as the page gets it: with its name, and with where its numbers come from.
import { describeMembers } from "../analysis/panels.ts";
import { studyCaveats } from "../study/manifest.ts";
import { modelName } from "../trace/provenance.ts";
import { plural } from "../util/format.ts";
import { type FigureInput, lacksRankings, rankedPanels } from "./context.ts";
import type { Figure } from "./figures.ts";
import { scopeName } from "./format.ts";
import { describePrompts, describeSetups } from "./multi-study.ts";
import { OTHER_CONDITIONS } from "./paper-values.ts";

export type BuiltFigure = NonNullable<ReturnType<typeof completeFigure>>;

export function describeOpenStudy(input: FigureInput): string {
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
  return [...[...new Set(models)].slice(0, 3), describePrompts(study), describeSetups(analysis), ...raters]
    .filter(Boolean)
    .join("; ");
}

/** What keeps every figure of rankings from standing beside the paper's. */
function describeRankings(input: FigureInput): string[] {
  const lacks = lacksRankings(input);
  return lacks.length > 0 || input.analysis.axis.isPapers ? lacks : [OTHER_CONDITIONS];
}

/**
 * A figure with its provenance. Its `caveats` are of the whole study: the page says them once, under the scorecard, and an
 * export carries them along.
 */
export function completeFigure({ id, name, build }: Figure, input: FigureInput, leftOut: string[] = []) {
  const spec = build(input);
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
    lacks: [...lacks.filter((note) => !shared.includes(note)), ...leftOut],
    caveats: [...shared, ...ofSource],
    description: own?.description,
    provenance: `${spec.source ?? describeOpenStudy(input)}; ${spec.scope ?? scopeName(input.analysis.variant)}.`,
  };
}
