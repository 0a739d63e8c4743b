import { greatest, median } from "d3";
import type { ReactNode } from "react";
import { candidateLabel } from "../../charts/labels.ts";
import { computeFeatures, FEATURE_IDS } from "../../metrics/features.ts";
import { markOutsideDraws, metricRows, runningLeak } from "../../metrics/inspection.ts";
import { METRIC } from "../../metrics/metrics.ts";
import { reported, TOP_FEATURE } from "../../metrics/paper-features.ts";
import { tokenName } from "../../trace/text.ts";
import type { Trace } from "../../trace/trace.ts";
import {
  count,
  percent,
  percentWithout,
  plainPercent,
  plural,
  quantity,
  tokenPercent,
  visible,
} from "../../util/format.ts";
import { linkTo } from "../navigation.ts";
import { Bands, Bars, Leaks, Spill, Widths } from "./pictures.tsx";
import type { Scene } from "./scene.ts";

interface Stop {
  title: string;
  /** Where the slider starts, and what the reader is to do with it. */
  start: number;
  task: string;
  /** The slider picks among the recorded texts, and imagines nothing. */
  recorded?: boolean;
  Words(scene: Scene): ReactNode;
  Picture(scene: Scene): ReactNode;
}

const favourite = ({ candidates }: Scene) => <bdi>“{candidateLabel(candidates[0]).replace(/^␣(?=.)/, "")}”</bdi>;
const topFeature = (trace: Trace) => quantity(computeFeatures(trace, "head")[FEATURE_IDS.indexOf(TOP_FEATURE)]);
const reportedLeak = (temperature: "0.8" | "1.5") => percent(1 - reported.figure3.post_cum_on_pre90__mean[temperature]);

/** Tokens that are on screen, and come before a hot text has fallen apart. */
const OPENING = 30;

function Feedback({ nearest, lens }: Scene) {
  const widths = metricRows(nearest, lens.scope).map((row) => row[METRIC.n90_p.index]);
  const outside = markOutsideDraws(nearest, lens)
    .slice(0, OPENING)
    .flatMap((stray, i) => (stray && widths[i + 1] > widths[i] ? i : []));
  const at = greatest(outside, (i) => widths[i + 1] / widths[i]);
  const size = (width = 0) => <b className="p">{plural(Math.round(width), "token")}</b>;
  return (
    <>
      <p>
        The model reads whatever it draws. After an odd word it is less sure what could follow, so its next belief is
        flatter, and heat spills more of a flat belief. It often recovers from one; when hot, the next comes too soon.
      </p>
      <p>
        This text was written at T = {nearest.temperature}.{" "}
        {at === undefined ? (
          "No outside draw threw it off."
        ) : (
          <>
            In its first {OPENING} tokens the sharpest jump came at token {at + 1}: the plausible set held{" "}
            {size(widths[at])}, the draw was <bdi>“{visible(tokenName(nearest.steps[at].bytes).trim())}”</bdi> from
            outside, and the next set held {size(widths[at + 1])}.
          </>
        )}{" "}
        In its second half, the set typically held {size(median(widths.slice(widths.length >> 1)))}.
      </p>
    </>
  );
}

export const STOPS: Stop[] = [
  {
    title: "What the model believes",
    start: 1,
    task: "This is the temperature, T. Move it: the blue bars stay where they are.",
    Picture: Bars,
    Words: (scene) => (
      <>
        <p>
          A language model writes one <i>token</i> at a time: a word, or part of one. Before each, it gives every token
          it knows a chance of coming next.
        </p>
        <p>
          Those chances are its belief, <b className="p">p</b>, in blue. Here its favourite is {favourite(scene)}, at{" "}
          <b className="p">{tokenPercent(scene.reading.kernel.p.probabilityAtLevel(0))}</b>. The belief comes from the
          text so far, and from nothing else. (␣ is a space. The amber bars come next.)
        </p>
      </>
    ),
  },
  {
    title: "What temperature does",
    start: 1.5,
    task: "Cool it to 0.3, then heat it to 2, and watch the last row.",
    Picture: Bars,
    Words: (scene) => (
      <>
        <p>
          The next token is not drawn from p. First a dial, the temperature T, reshapes the chances into{" "}
          <b className="q">q</b>, in amber. Under 1, the likely tokens take more. Over 1, the odds even out. The order
          never changes.
        </p>
        <p>
          At T = {scene.reading.temperature}, {favourite(scene)} is drawn{" "}
          <b className="q">{tokenPercent(scene.reading.kernel.q.probabilityAtLevel(0))}</b> of the time, where the model
          believed <b className="p">{tokenPercent(scene.reading.kernel.p.probabilityAtLevel(0))}</b>.
        </p>
      </>
    ),
  },
  {
    title: "The plausible set",
    start: 1,
    task: "Heat it. The set stays the same, but its share of the lower bar shrinks.",
    Picture: Bands,
    Words: ({ reading }) => (
      <>
        <p>
          Line the tokens up, likeliest first, and stop when they hold 90% of the belief. These are the ones that the
          model takes seriously: the <i>plausible set</i>, left of the dotted line.
        </p>
        <p>
          Here that is <b className="p">{plural(reading.width, "token")}</b> of {count(reading.tokens)}. They hold{" "}
          <b className="p">{percentWithout(reading.outsideP)}</b> of p and, at T = {reading.temperature},{" "}
          <b className="q">{percentWithout(reading.leakage)}</b> of q.
        </p>
      </>
    ),
  },
  {
    title: "The leak",
    start: 1.2,
    task: "Turn up the flame.",
    Picture: Spill,
    Words: ({ reading }) => (
      <>
        <p>
          Think of the plausible set as a bucket, and of chance as water. Each token outside is very unlikely, but there
          are {count(reading.tokens - reading.width)} of them, and heat lifts them all at once. What they take is the{" "}
          <i>leak</i>.
        </p>
        <p>
          At T = {reading.temperature}, <b className="leak">{plainPercent(reading.leakage)}</b> of draws land outside
          the bucket. The model itself left <b className="p">{percent(reading.outsideP)}</b> out there.
        </p>
      </>
    ),
  },
  {
    title: "One bad draw flattens the next belief",
    start: 1.5,
    task: "Cool it, to see the texts that were written at lower temperatures.",
    recorded: true,
    Picture: Widths,
    Words: Feedback,
  },
  {
    title: "What the paper found",
    start: 1.5,
    task: "Slide between the recorded texts, and compare their leaks.",
    recorded: true,
    Picture: Leaks,
    Words: ({ nearest, lens }) => (
      <>
        <p>
          “Before and After Temperature” ran 500 creative prompts on Llama-3.1-8B. It reports that {reportedLeak("0.8")}{" "}
          leaks at T = 0.8 and {reportedLeak("1.5")} at 1.5, counting only the top 100 or 200 tokens. Counted so, this
          text leaks <b className="leak">{plainPercent(runningLeak(nearest, { ...lens, scope: "head" }).leakage)}</b>
          {lens.scope === "full" && "; its heading counts every token"}.
        </p>
        <p>
          Its best measure is the size of the plausible set among those tokens, where the model is surest. That followed
          two LLM judges’ rankings of creativity, at a reported correlation of {reported.table2[0].llm}. For this text,
          at T = {nearest.temperature}, the measure is <b className="p">{topFeature(nearest)}</b>; higher went with
          worse.
        </p>
      </>
    ),
  },
  {
    title: "And its limit",
    start: 0.8,
    task: "Move between 0.3 and 0.8. Which text is better? The measure cannot say.",
    recorded: true,
    Picture: Leaks,
    Words: ({ traces }) => (
      <>
        <p>
          This detects collapse. It does not tell a good text from a bland one: in the paper, the measure is{" "}
          {reported.figure3.n90_p__p10["0.3"]} at both 0.3 and 0.8, and the high correlation comes from putting the
          garbled text last.
        </p>
        <p>
          For this prompt it is {traces.map((trace) => `${topFeature(trace)} at T = ${trace.temperature}`).join(", ")}.{" "}
          <a href={linkTo("figures")}>Figures</a> tests that on the whole study.
        </p>
      </>
    ),
  },
];
