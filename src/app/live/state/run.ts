import { defaultTraceId } from "../../../trace/condition.ts";
import type { Provenance } from "../../../trace/provenance.ts";
import { lastSampler, plainSampler, type Sampler, sameSampler } from "../../../trace/sampler.ts";
import { spellText, type Vocabulary } from "../../../trace/text.ts";
import { headSizeFor, type Prompt, type Step, type Trace } from "../../../trace/trace.ts";
import { shortHash } from "../../../util/hash.ts";
import { unusedName } from "../../../util/strings.ts";

/** Lanes and their branches. More would not fit any screen. */
export const MOST_TRACES = 12;
/** A branch near the end of a run still gets this far. */
const LEAST_BRANCH_TOKENS = 30;
export const DEFAULT_LENGTH = 150;

/** One prompt's traces in Live. It is replaced, never changed, but for its vocabulary, which only grows. */
export interface Run {
  /** Tells it from every other run that this tab has held. A study's recording has none, and is not kept. */
  key?: string;
  prompt: Prompt;
  traces: Trace[];
  /** Of a study's recording: that study's name, since another may be opened while it plays. */
  study?: string;
  /** Of a study's recording: how many traces its prompt has, which may be more than these. */
  pickedFrom?: number;
  vocabulary: Vocabulary;
  /** The ids of deleted branches. An id picks a random stream, so a new branch must not take one of them. */
  deleted?: string[];
}

/** What the prompt ids of Live's own runs start with. */
export const LIVE_PREFIX = "live-";

export const newKey = () => `${Date.now()}-${Math.random().toString(36).slice(2)}`;

export const shortId = () => shortHash(newKey(), 8);

function unusedId(wanted: string, { traces, deleted = [] }: Pick<Run, "traces" | "deleted">): string {
  return unusedName(wanted, (id) => deleted.includes(id) || traces.some((trace) => trace.id === id));
}

/** A run with empty lanes. Its ids are its own, so that the files of any two runs import together. */
export function newRun(text: string, samplers: Sampler[], provenance: Provenance, response?: string): Run {
  const promptId = LIVE_PREFIX + shortId();
  const origin = response === undefined ? "sampled" : "supplied";
  const traces: Trace[] = [];
  for (const sampler of samplers) {
    const { temperature } = sampler;
    // The id picks the draws. With the cuts in it, they are those of a capture, whatever the other lanes are.
    const id = unusedId(defaultTraceId(promptId, sampler), { traces });
    traces.push({ id, promptId, temperature, k: headSizeFor(temperature), origin, text: "", provenance, steps: [] });
  }
  return { key: newKey(), prompt: { id: promptId, text }, traces, vocabulary: new Map() };
}

export const tokenLimit = (trace: Trace) => trace.provenance.max_new_tokens ?? DEFAULT_LENGTH;

export function canGrow(trace: Trace): boolean {
  return trace.origin === "sampled" && (trace.end ?? "stopped") === "stopped" && trace.steps.length < tokenLimit(trace);
}

/** A study's recording is only ever played, even where it does not say how its traces ended. */
export const listGrowing = (run: Run | undefined) => (run?.key ? run.traces.filter(canGrow) : []);

/** The traces that a run began with. */
export const listLanes = (run: Run | undefined) => (run?.key ? run.traces.filter(({ parent }) => !parent) : []);

/** The name of a lane's random stream. It leaves out the run's id, so that one seed gives the same text again. */
export const streamName = (trace: Trace) => trace.id.replace(trace.promptId, "");

/** The trace with one more step, which records its settings if they are new. */
export function appendStep(trace: Trace, step: Step, sampler: Sampler, isEnd: boolean): Trace {
  const steps = [
    ...trace.steps,
    sameSampler(sampler, lastSampler(trace)) ? step : { ...step, sampler: plainSampler(sampler) },
  ];
  return { ...trace, steps, end: isEnd ? "eos" : steps.length >= tokenLimit(trace) ? "length" : undefined };
}

/** A trace that is not being written. Its text is spelt out only now. */
export function closeTrace(trace: Trace): Trace {
  if (trace.end === "stopped") return trace;
  const end = trace.end ?? "stopped";
  const text = spellText({ steps: trace.steps, end });
  return end === trace.end && text === trace.text ? trace : { ...trace, end, text };
}

/** The run with a new trace beside `parent`, which holds its tokens before `position`. */
export function addBranch(run: Run, parent: Trace, position: number): { run: Run; branch: Trace } {
  const before = parent.steps.slice(0, position);
  const branch: Trace = {
    ...parent,
    id: unusedId(`${parent.id}~${position}`, run),
    origin: "sampled",
    parent: { id: parent.id, position },
    end: undefined,
    provenance: {
      ...parent.provenance,
      max_new_tokens: Math.max(tokenLimit(parent), position + LEAST_BRANCH_TOKENS),
    },
    steps: parent.origin === "supplied" ? before.map((step) => ({ ...step, picked: true })) : before,
  };
  const traces = run.traces.flatMap((trace) => (trace.id === parent.id ? [trace, branch] : [trace]));
  return { run: { ...run, traces }, branch };
}

/** The run without one of its branches. What branched from that now branches from its parent. */
export function removeBranch(run: Run, id: string): Run {
  const from = run.traces.find((trace) => trace.id === id)?.parent;
  if (!from) return run;
  const adopt = (trace: Trace): Trace =>
    trace.parent?.id === id
      ? { ...trace, parent: { id: from.id, position: Math.min(from.position, trace.parent.position) } }
      : trace;
  const traces = run.traces.filter((trace) => trace.id !== id).map(adopt);
  return { ...run, traces, deleted: [...(run.deleted ?? []), id] };
}

/** The same run under another prompt id, which its traces' ids begin with. */
export function renameRun(run: Run, promptId: string): Run {
  const rename = (id: string) => id.replace(run.prompt.id, () => promptId);
  const traces = run.traces.map(({ id, parent, ...trace }) => ({
    ...trace,
    id: rename(id),
    promptId,
    parent: parent && { ...parent, id: rename(parent.id) },
  }));
  return { ...run, prompt: { ...run.prompt, id: promptId }, traces, deleted: run.deleted?.map(rename) };
}

/** As in "6 of the prompt’s 90 traces", where a recording plays only some. */
export function describePick({ traces, pickedFrom = 0 }: Run): string | undefined {
  return pickedFrom > traces.length ? `${traces.length} of the prompt’s ${pickedFrom} traces` : undefined;
}

export const runLength = (run: Run) => Math.max(...run.traces.map(({ steps }) => steps.length));

/** The traces as they stood after `length` tokens. */
export function rewindTraces(traces: Trace[], length: number | undefined): Trace[] {
  if (length === undefined) return traces;
  return traces.map((trace) =>
    trace.steps.length > length ? { ...trace, steps: trace.steps.slice(0, length), end: undefined } : trace,
  );
}

/** How many of a trace's first tokens a person gave it, as in a branch of a scored text. */
export function countSupplied({ steps }: Trace): number {
  const firstDrawn = steps.findIndex((step) => !step.picked);
  return firstDrawn < 0 ? steps.length : firstDrawn;
}
