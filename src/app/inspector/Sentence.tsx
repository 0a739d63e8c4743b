import type { Reading } from "../../metrics/inspection.ts";
import { type Sampler, truncationName } from "../../trace/sampler.ts";
import { printSampler } from "../../trace/sampler-spec.ts";
import { drawnName } from "../../trace/text.ts";
import type { Step, Trace } from "../../trace/trace.ts";
import { ordinal, percent, percentWithout, plural, visible } from "../../util/format.ts";
import { cutName } from "../ui/CutSelect.tsx";

interface SentenceProps {
  reading: Reading;
  trace: Trace;
  position: number;
  recorded: Sampler;
  announce: boolean;
}

export function describeToken({ steps, end }: Trace, position: number): string {
  if (end === "eos" && position === steps.length - 1) return "the end token";
  const name = drawnName(steps[position]);
  if (/<0x[89A-F][0-9A-F]>/.test(name)) return `part of a character, ${visible(name)}`;
  return `“${visible(name.replace(/^ (?=\S)/, ""))}”`;
}

/** A short head can hold little of the belief, and every share within it is then much larger than the true one. */
function describeHead({ headMass = 1 }: Step): string {
  return headMass < 0.995 ? `Within the head, which holds ${percent(headMass)} of the whole,` : "Within the head,";
}

/** What the pictures show, in words. */
export function Sentence({ reading, trace, position, recorded, announce }: SentenceProps) {
  const { step, temperature, scope, width, leakage, outsideP } = reading;
  const isRecut = printSampler(reading.sampling) !== printSampler(recorded);
  const imagined = isRecut || temperature !== recorded.temperature;
  const one = width === 1;
  const loses = leakage > outsideP;
  const verb = loses || leakage === outsideP ? "keep" : "get";
  const cuts = truncationName(reading.sampling);
  const holds = `${one ? "it" : "they"} ${imagined ? `would ${verb}` : one ? `${verb}s` : verb}`;
  const rank =
    step.rank === null
      ? `from outside the top ${step.head.length}`
      : step.rank === 1
        ? "its first choice"
        : `its ${ordinal(step.rank)} choice`;
  const drew =
    trace.origin === "supplied"
      ? "The supplied text has"
      : step.picked
        ? "In place of a draw it was given"
        : imagined
          ? `At T\u00A0=\u00A0${recorded.temperature}${isRecut ? `, with ${cutName(recorded)},` : ""} it drew`
          : "It drew";
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: a long one scrolls
    <p tabIndex={0} className="sentence" aria-live={announce ? "polite" : "off"} aria-atomic>
      {scope === "head" ? describeHead(step) : "Here"} the model put <b className="p">{percentWithout(outsideP)}</b> of
      its belief on{" "}
      {scope === "full" && width > step.head.length
        ? `about ${plural(Number(width.toPrecision(2)), "token")}`
        : plural(width, "token")}
      .{" "}
      {reading.kernel.unknownQ ? (
        `The chances of the draw are unknown: ${reading.kernel.unknownQ}.`
      ) : (
        <>
          At T&nbsp;=&nbsp;{temperature}
          {temperature === 0 ? ", which is greedy," : cuts && `, with ${cuts},`} {holds} {loses && "only "}
          <b className="q">{percentWithout(leakage)}</b>, so <b className="leak">{percent(leakage)}</b> of draws{" "}
          {imagined && "would "}land outside, against {percent(outsideP)} of the belief.
        </>
      )}{" "}
      {drew} <bdi className="drawn">{describeToken(trace, position)}</bdi>, {rank}.
    </p>
  );
}
