import { type Variant, variantName } from "../metrics/summary.ts";
import { promptIds } from "../study/manifest.ts";
import { RANKINGS } from "../study/rankings.ts";
import { RATINGS } from "../study/ratings.ts";
import type { Study } from "../study/reader.ts";
import { loadRaterFile } from "../study/stored-rows.ts";
import { computeSummaries, loadSummaries } from "../study/summaries.ts";
import { quote } from "../util/errors.ts";
import { Analysis } from "./analysis.ts";

export interface AnalyzeOptions extends Variant {
  family?: string;
  /** The conditions to compare, by their ids. */
  conditions?: string[];
  /** Leave the rankings unread, and so without a say in the conditions that are compared. */
  unranked?: boolean;
  /** Ignore the stored features. */
  recompute?: boolean;
  /** Compute the diagnostics too, where they are not stored. */
  diagnostics?: boolean;
}

export async function analyzeStudy(
  study: Study,
  { scope, k, family, conditions, unranked, recompute, diagnostics }: AnalyzeOptions,
  compute = computeSummaries,
) {
  const prompts = promptIds(study.manifest, family);
  if (family && prompts.length === 0)
    throw new Error(`${study.source.name}: no prompt has the family ${quote(family)}`);
  const summaries = await (recompute
    ? compute(study, { scope, k })
    : loadSummaries(study, { scope, k }, diagnostics, compute));
  const rankings = unranked ? { rows: [], setAside: [] } : await loadRaterFile(RANKINGS, study, summaries);
  const ratings = await loadRaterFile(RATINGS, study, summaries);
  const variant = variantName({ scope, k });
  const byVariant = new Map([[variant, summaries]]);
  return {
    analysis: new Analysis({
      prompts,
      studyPrompts: promptIds(study.manifest),
      conditions,
      variant,
      summaries: byVariant,
      rankings: rankings.rows,
      ratings: ratings.rows,
    }),
    summaries,
    setAside: [...rankings.setAside, ...ratings.setAside],
  };
}
