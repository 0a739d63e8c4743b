// Draws follow a prompt's text, as in Live, so prompts that have one text must be kept from sharing a random stream.
import { group } from "d3-array";
import { defaultTraceId } from "../trace/condition.ts";
import type { Prompt } from "../trace/trace.ts";
import type { Kept } from "./resume.ts";
import type { CaptureJob, PlannedJob } from "./source.ts";

/** The first listing of a text draws as Live does. The traces of a later one go by their own ids. */
export function assignStreams(planned: PlannedJob[], listed: Prompt[], kept?: Kept): CaptureJob[] {
  const listedIds = new Set(listed.map(({ id }) => id));
  const unlisted = kept?.manifest.prompts.filter(({ id }) => !listedIds.has(id)) ?? [];
  const listings = group<Prompt, [string | undefined]>([...unlisted, ...listed], ({ text }) => text);
  return planned.map((job) => {
    const { id, prompt, sampler, sample } = job;
    const isFirst = listings.get(prompt.text)?.[0].id === prompt.id;
    return { ...job, stream: isFirst ? defaultTraceId("", sampler, sample) : `#${id}` };
  });
}
