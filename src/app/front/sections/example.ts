// The one recorded position that most sections work on.
import { greatest, range, sum } from "d3";
import { type Lens, metricRows, readPosition } from "../../../metrics/inspection.ts";
import { METRIC } from "../../../metrics/metrics.ts";
import { listCandidates } from "../../../trace/candidates.ts";
import type { Sampler } from "../../../trace/sampler.ts";
import { shownTokenTexts, type Vocabulary } from "../../../trace/text.ts";
import type { Trace } from "../../../trace/trace.ts";
import type { Passage } from "../passages.ts";

export interface Example {
  /** The study's name, for links. */
  study: string;
  trace: Trace;
  position: number;
  lens: Lens;
  vocabulary: Vocabulary;
}

/** The example lies among a text's first tokens, so that all before it can be shown. */
export const OPENING_TOKENS = 24;
/** The candidates that have a row of their own. */
export const LISTED = 6;
const LEAST_CONTEXT = 4;

/** What the sliders of temperature offer. */
export const HEATS = range(2, 41).map((step) => step / 20);
export const HEAT_TICKS = [0.1, 0.5, 1, 1.5, 2];

/** A position in a cool text where a few whole words are plausible, and none is sure. */
export function chooseExample(study: string, passages: Passage[], vocabulary: Vocabulary): Example {
  const cool = passages.filter(({ trace }, i) => i === 0 || trace.temperature <= 1);
  const examples = cool.flatMap(({ trace, lens }) =>
    metricRows(trace, lens.scope)
      .slice(0, OPENING_TOKENS)
      .map((row, position) => {
        const width = row[METRIC.n90_p.index];
        const leading = listCandidates(trace.steps[position], vocabulary).slice(0, LISTED);
        const words = sum(leading, ({ name }) => Number(/^ \p{L}{4,}$/u.test(name ?? "")));
        const isLegible = width >= 3 && width <= 2 * LISTED && position >= LEAST_CONTEXT;
        const isOpen = row[METRIC.top1_p.index] < 0.5;
        return { trace, position, lens, merit: words + LISTED * (Number(isLegible) + Number(isOpen)) };
      }),
  );
  const { trace, position, lens } = greatest(examples, ({ merit }) => merit) ?? examples[0];
  return { study, trace, position, lens, vocabulary };
}

/** The example's recorded logits under any sampler, whichever it was written with. */
export const readExample = ({ trace, position, lens }: Example, sampler: Sampler) =>
  readPosition(trace.steps[position], sampler, lens, trace.origin);

export const listExampleCandidates = ({ trace, position, vocabulary }: Example) =>
  listCandidates(trace.steps[position], vocabulary);

export const spellContext = ({ trace, position }: Example) => shownTokenTexts(trace).slice(0, position).join("");

/** The keys of a link to it in Explore. */
export const locateExample = ({ study, trace, position }: Example) => ({
  study,
  prompt: trace.promptId,
  trace: trace.id,
  position,
});
