// The core and the study reader, for notebooks and scripts. `lib/index.d.ts` describes each part.
import type * as Api from "../lib/index.js";
import { analyzeStudy } from "./analysis/analyze-study.ts";
import { buildReport } from "./analysis/report.ts";
import { SCOPES, type Scope } from "./math/distribution.ts";
import { Histogram } from "./math/histogram.ts";
import { toLogit } from "./math/logits.ts";
import { computeFeatures, FEATURE_IDS } from "./metrics/features.ts";
import { Kernel, measureTrace } from "./metrics/kernel.ts";
import { METRICS } from "./metrics/metrics.ts";
import { studyCaveats } from "./study/manifest.ts";
import { Study } from "./study/reader.ts";
import { httpSource } from "./study/stores/http.ts";
import { folderStore } from "./study/stores/node/folder.ts";
import { listCandidates } from "./trace/candidates.ts";
import { checkTemperature } from "./trace/limits.ts";
import type { Vocabulary } from "./trace/text.ts";
import { headSizeFor } from "./trace/trace.ts";
import { quote } from "./util/errors.ts";

const byMetric = <T>(values: ArrayLike<T>) => Object.fromEntries(METRICS.map(({ id, index }) => [id, values[index]]));

/** A script has no types to stop a misspelt scope. */
function readScope({ scope = "head" }: Api.Options = {}): Scope {
  if (!SCOPES.includes(scope)) throw new Error(`the scope is ${quote(`${scope}`)}; it must be "head" or "full"`);
  return scope;
}

function checkHeadSize(k: number | undefined): void {
  if (k !== undefined && !(Number.isInteger(k) && k > 0))
    throw new Error(`k is ${k}; it must be a whole number from 1 up`);
}

async function openStudy(location: string): Promise<Api.Study> {
  const study = await Study.open(
    /^https?:\/\//.test(location) ? httpSource(location.replace(/\/$/, "")) : folderStore(location),
  );
  const { prompts, temperatures } = study.manifest;
  const byId = new Map(prompts.map((prompt) => [prompt.id, prompt]));
  let vocabulary: Vocabulary | undefined;
  return {
    prompts: prompts.map(({ id, text, family }) => ({ id, text, family })),
    temperatures: [...temperatures],
    caveats: studyCaveats(study.manifest),
    async traces(id) {
      const prompt = byId.get(id);
      if (!prompt) throw new Error(`${location}: the study has no prompt ${quote(`${id}`)}`);
      return study.traces(prompt);
    },
    async candidates(step) {
      vocabulary ??= await study.vocabulary();
      const candidates = listCandidates(step, vocabulary);
      return candidates.map(({ id, name, depth, drawn }) => ({ id, name, logit: toLogit(depth), drawn }));
    },
    async report(options) {
      checkHeadSize(options?.k);
      const { analysis, summaries } = await analyzeStudy(study, { ...options, scope: readScope(options) });
      return buildReport(analysis, summaries);
    },
  };
}

export const library: typeof Api = {
  openStudy,
  stepFromLogits(logits, id, k = headSizeFor(Number.POSITIVE_INFINITY)) {
    if (!Number.isInteger(id) || id < 0 || id >= logits.length) throw new Error(`${id} is not an index of the logits`);
    checkHeadSize(k);
    return { id, bytes: new Uint8Array(0), ...new Histogram().fill(Float64Array.from(logits)).record(id, k) };
  },
  measureStep: (step, temperature, options) =>
    byMetric(new Kernel().measure(step, { temperature: checkTemperature(temperature) }, readScope(options)).values),
  measureTrace: (trace, options) => byMetric(measureTrace(trace, readScope(options))),
  features(trace, options) {
    const values = computeFeatures(trace, readScope(options));
    return Object.fromEntries(FEATURE_IDS.map((id, i) => [id, values[i]]));
  },
  metrics: METRICS.map(({ id, label, formula, meaning }) => ({ id, label, formula, meaning })),
};
