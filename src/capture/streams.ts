// Draws follow a prompt's text, as in Live, so prompts that have one text must be kept from sharing a random stream.
import { group } from "d3-array";
import { defaultTraceId } from "../trace/condition.ts";
import type { Prompt } from "../trace/trace.ts";
import type { Kept } from "./resume.ts";
import type { CaptureJob, PlannedJob } from "./source.ts";

/**
 * A text's streams are numbered by its samples, or by its listings where each has one sample. Where it has several of
 * both, an earlier run may have used a number for either, so every trace but the very first goes by its own id.
 */
export function assignStreams(planned: PlannedJob[], listed: Prompt[], kept?: Kept): CaptureJob[] {
  const listedIds = new Set(listed.map(({ id }) => id));
  const unlisted = kept?.manifest.prompts.filter(({ id }) => !listedIds.has(id)) ?? [];
  const listings = group<Prompt, [string | undefined]>([...unlisted, ...listed], ({ text }) => text);
  const places = new Map([...listings.values()].flatMap((alike) => alike.map(({ id }, place) => [id, place])));
  const samplers = [...new Set(planned.map(({ sampler }) => sampler))];
  const hasSamples = ({ id }: Prompt) => samplers.some((sampler) => kept?.ids.has(defaultTraceId(id, sampler, 1)));
  const asksForSamples = planned.some(({ sample }) => sample > 0);
  const goesById = new Map(
    [...listings].map(([text, alike]) => [text, alike.length > 1 && (asksForSamples || alike.some(hasSamples))]),
  );
  return planned.map((job) => {
    const { id, prompt, sampler, sample } = job;
    const number = sample + (places.get(prompt.id) ?? 0);
    return { ...job, stream: number > 0 && goesById.get(prompt.text) ? `#${id}` : defaultTraceId("", sampler, number) };
  });
}
