// The pictures of a token that can be saved, each as a slide that says where it comes from.
import type { ReactElement } from "react";
import { flushSync } from "react-dom";
import { createRoot } from "react-dom/client";
import { CandidateBars } from "../../charts/CandidateBars.tsx";
import { Cumulative } from "../../charts/Cumulative.tsx";
import { Leak } from "../../charts/Leak.tsx";
import { drawPassage } from "../../charts/passage.ts";
import { metricTone, shadeScale } from "../../charts/shading.ts";
import { type Group, makeSlide, PICTURE_SIZE } from "../../charts/slide.ts";
import { type Lens, markOutsideDraws, metricRows, type Reading } from "../../metrics/inspection.ts";
import type { Metric } from "../../metrics/metrics.ts";
import { listCandidates } from "../../trace/candidates.ts";
import { modelName } from "../../trace/provenance.ts";
import { type Sampler, sameSampler, samplingByPosition, truncationName } from "../../trace/sampler.ts";
import { shownTokenTexts, type Vocabulary } from "../../trace/text.ts";
import type { Trace } from "../../trace/trace.ts";
import { count, percent } from "../../util/format.ts";
import { describeToken } from "../inspector/Sentence.tsx";
import { describeFullShade } from "../reading/Legend.tsx";

export interface SharedToken {
  trace: Trace;
  position: number;
  promptText?: string;
  vocabulary: Vocabulary;
  lens: Lens;
  metric: Metric;
}

export type ChartName = "leak" | "candidates" | "cumulative";

const CONTEXT_CHARACTERS = 48;

const nameSampler = (sampler: Sampler) =>
  [`T = ${sampler.temperature}`, truncationName(sampler)].filter(Boolean).join(" with ");

function listProvenance({ trace, promptText, lens }: SharedToken, samplers: Sampler[], place: string): string[] {
  const { provenance, origin, parent } = trace;
  const names = [...new Set(samplers.map(nameSampler))].join(", then ");
  const facts = [
    modelName(provenance),
    origin === "supplied" ? `a supplied text, read at ${names}` : `sampled at ${names}`,
    origin === "sampled" && provenance.seed !== undefined && `seed ${provenance.seed}`,
    parent && `a branch from token ${parent.position + 1}`,
    `${place} of ${count(trace.steps.length)} in ${trace.id}`,
    `α = ${lens.alpha}%${lens.scope === "head" ? " within the head" : ""}`,
    "Thermoscope",
  ];
  return [`Prompt: ${promptText ?? trace.promptId}`, facts.filter(Boolean).join(" · ")];
}

/** A chart takes its size from its place in the page, so it is drawn there, and taken away before it is painted. */
function copyChart(chart: ReactElement, picture: Group): void {
  const stage = document.body.appendChild(document.createElement("div"));
  stage.className = "slide-stage";
  Object.assign(stage.style, { width: `${PICTURE_SIZE.width}px`, height: `${PICTURE_SIZE.height}px` });
  const root = createRoot(stage, { identifierPrefix: "slide" });
  flushSync(() => root.render(chart));
  const drawing = stage.querySelector("svg")?.cloneNode(true).childNodes ?? [];
  picture
    .attr("class", stage.firstElementChild?.className ?? null)
    .node()
    ?.append(...drawing);
  root.unmount();
  stage.remove();
}

/** `reading` is the token under the sampler that is tried there. */
export function makeChartSlide(name: ChartName, token: SharedToken, reading: Reading): string {
  const { trace, position, vocabulary } = token;
  const recorded = samplingByPosition(trace)[position];
  const isImagined = !sameSampler(recorded, reading.sampling);
  const sampler = nameSampler(reading.sampling);
  const within = reading.scope === "head" ? " within the head" : "";
  const pictured = { reading, candidates: listCandidates(reading.step, vocabulary), onHover() {} };
  const leaks = `${percent(reading.leakage)} of draws ${isImagined ? "would leak" : "leak"}${within}`;
  const charts: Record<ChartName, [title: string, chart: ReactElement]> = {
    leak: [`${leaks} at ${sampler}`, <Leak key={name} {...pictured} />],
    candidates: [`The likeliest tokens, before and after ${sampler}`, <CandidateBars key={name} {...pictured} />],
    cumulative: [`Cumulative mass by rank, at ${sampler}`, <Cumulative key={name} reading={reading} />],
  };
  const [title, chart] = charts[name];
  const before = [...shownTokenTexts(trace).slice(0, position).join("")];
  const context = (before.length > CONTEXT_CHARACTERS ? "…" : "") + before.slice(-CONTEXT_CHARACTERS).join("");
  const where = position === 0 ? "At the start" : `After “${context}”`;
  const when = isImagined ? `, at ${nameSampler(recorded)}` : "";
  return makeSlide((picture) => {
    copyChart(chart, picture);
    return {
      title,
      subtitle: `${where}, ${describeToken(trace, position)} was ${reading.verb}${when}.`,
      provenance: listProvenance(token, [recorded], `token ${count(position + 1)}`),
    };
  });
}

export function makePassageSlide(token: SharedToken): string {
  const { trace, position, lens, metric } = token;
  const values = metricRows(trace, lens.scope).map((row) => row[metric.index]);
  const strays = markOutsideDraws(trace, lens);
  const shade = shadeScale(metric);
  const tokens = shownTokenTexts(trace).map((text, i) => ({
    text,
    colour: values[i] < 0 ? "var(--negative)" : metricTone(metric),
    shade: shade(values[i]),
    isUnderlined: strays[i],
  }));
  const scale = `from 0 to ${describeFullShade(metric)}${metric.signed ? ", and green if negative" : ""}`;
  return makeSlide((picture) => {
    const { start, end } = drawPassage(picture, tokens, position);
    const samplers = samplingByPosition(trace).slice(0, end);
    const isSteady = samplers.every((sampler) => sameSampler(sampler, samplers[0]));
    const sampler = isSteady ? `at ${nameSampler(samplers[0])}` : "with changing settings";
    return {
      title: trace.origin === "supplied" ? `A supplied text, read ${sampler}` : `Written ${sampler}`,
      subtitle: `Shading: ${metric.label}, ${scale}. Underlined: from outside the plausible set.`,
      provenance: listProvenance(token, samplers, `tokens ${count(start + 1)}–${count(end)}`),
    };
  });
}
