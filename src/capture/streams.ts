// Draws follow a prompt's text, as in Live, so prompts that have one text must be kept from sharing a random stream.
import { group } from "d3-array";
import { defaultTraceId } from "../trace/condition.ts";
import type { Prompt } from "../trace/trace.ts";
import type { Kept } from "./resume.ts";
import type { CaptureJob, PlannedJob } from "./source.ts";

/** The first listing of a text draws as Live does. Each later one has streams of its own, whatever is added afterwards. */
export function assignStreams(planned: PlannedJob[], listed: Prompt[], kept?: Kept): CaptureJob[] {
  const listedIds = new Set(listed.map(({ id }) => id));
  const unlisted = kept?.manifest.prompts.filter(({ id }) => !listedIds.has(id)) ?? [];
  const listings = group<Prompt, [string | undefined]>([...unlisted, ...listed], ({ text }) => text);
  const places = new Map([...listings.values()].flatMap((alike) => alike.map(({ id }, place) => [id, place])));
  return planned.map((job) => {
    const place = places.get(job.prompt.id);
    return { ...job, stream: defaultTraceId(place ? `#${place}` : "", job.sampler, job.sample) };
  });
}
