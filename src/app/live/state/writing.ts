// What the model does for Live: write, go on, branch and score.

import { checkPromptText } from "../../../trace/limits.ts";
import { lastSampler, plainSampler, sameSampler } from "../../../trace/sampler.ts";
import type { Provenance, Sampler, Trace } from "../../../trace/trace.ts";
import { errorMessage } from "../../../util/errors.ts";
import { followLane, useView } from "../../navigation.ts";
import { parseLanes } from "../../url.ts";
import { workerProvenance } from "../model/loaded-model.ts";
import type { ModelWorker } from "../model/model-worker.ts";
import { addBranch, appendStep, canGrow, MOST_TRACES, newRun, type Run, streamName, tokenLimit } from "./run.ts";
import { FULL_SPEED, setHeat, useLive, warn } from "./store.ts";
import { halt, keepPace, publish, withModel } from "./task.ts";

/** How many more turns to write. Each press of Step adds one, so that none is lost while the model thinks. */
export const budget = { turns: 0 };

interface Start {
  /** The one trace to write, if not all. */
  only?: string;
  /** A branch that has no token of its own yet, and that token, unless it is to be drawn. */
  fresh?: { id: string; pick?: number };
  /** Called when the first turn is on screen. */
  onFirst?: () => void;
}

function currentSampler(trace: Trace): Sampler {
  const { heat, truncation } = useLive.getState();
  return { ...truncation, temperature: heat[trace.id] ?? lastSampler(trace).temperature };
}

/** A trace that went on elsewhere names both devices. */
function onDevice(trace: Trace, device: string): Trace {
  const devices = trace.provenance.device?.split(", ") ?? [];
  if (devices.includes(device)) return trace;
  return { ...trace, provenance: { ...trace.provenance, device: [...devices, device].join(", ") } };
}

/** Nothing of `run` shows until its first turn is written, so a run that cannot start leaves the last one on screen. */
async function write(model: ModelWorker, signal: AbortSignal, run: Run, { only, fresh, onFirst }: Start = {}) {
  const growing = () => run.traces.filter((trace) => canGrow(trace) && (only ?? trace.id) === trace.id);
  const room = Math.max(...growing().map(tokenLimit));
  const measured = { tokens: 0, ms: 0 };
  for (let lanes = growing(), turn = 0; lanes.length > 0; lanes = growing(), turn++) {
    const start = performance.now();
    const asks = lanes.map((trace) => ({
      tokens: trace.steps.map(({ id }) => id),
      sampler: currentSampler(trace),
      seed: trace.provenance.seed ?? 0,
      stream: streamName(trace),
      pick: turn === 0 && trace.id === fresh?.id ? fresh.pick : undefined,
    }));
    const { written, names } = await model.call((session) => session.next(run.prompt.text ?? "", room, asks));
    signal.throwIfAborted();

    for (const [id, name] of names) run.vocabulary.set(id, name);
    const traces = run.traces.map((trace) => {
      const lane = lanes.indexOf(trace);
      if (lane < 0) return trace;
      const [{ step, isEnd }, { sampler, pick }] = [written[lane], asks[lane]];
      return appendStep(
        onDevice(trace, model.device),
        pick === undefined ? step : { ...step, picked: true },
        sampler,
        isEnd,
      );
    });
    run = { ...run, traces };
    // The first turn also reads the prompt, and a slower pace only adds waiting, so neither counts.
    if (turn > 0)
      Object.assign(measured, { tokens: measured.tokens + lanes.length, ms: measured.ms + performance.now() - start });
    const speed = {
      threads: model.loaded?.threads ?? 1,
      tokensPerSecond: (1000 * measured.tokens) / measured.ms || undefined,
    };
    publish({ run, speed, shown: undefined }, turn === 0 || budget.turns < FULL_SPEED || undefined);
    if (turn === 0) onFirst?.();

    if (--budget.turns <= 0) return;
    if (budget.turns === FULL_SPEED) await keepPace(start, useLive.getState().pace, signal);
  }
}

function refuses(check: () => void): boolean {
  try {
    check();
    return false;
  } catch (error) {
    useLive.setState({ fault: { title: `This cannot be used: ${errorMessage(error)}.`, ways: [] } });
    return true;
  }
}

function settings() {
  const { draft, truncation, maxNewTokens, seed = Math.floor(Math.random() * 1e6) } = useLive.getState();
  const samplers = parseLanes(useView.getState()).map((temperature) => plainSampler({ ...truncation, temperature }));
  const provenance = (model: ModelWorker): Provenance => ({
    ...workerProvenance(model),
    seed,
    max_new_tokens: maxNewTokens,
  });
  return { draft, samplers, provenance };
}

/** Starts a run on the draft prompt, and says whether it wrote its `turns`. */
export async function generate(turns = FULL_SPEED): Promise<boolean> {
  const { draft, samplers, provenance } = settings();
  if (refuses(() => checkPromptText(draft))) return false;
  let started = false;
  const onFirst = () => {
    started = true;
    followLane(undefined);
  };
  budget.turns = turns;
  return withModel({
    status: "writing",
    retry: () => (started ? goOn() : generate(turns)),
    work(model, signal) {
      useLive.setState({ heat: {} });
      return write(model, signal, newRun(draft, samplers, provenance(model)), { onFirst });
    },
  });
}

/** Writes more of the run on screen. */
export function goOn(turns = FULL_SPEED): void {
  halt("paused");
  const { run } = useLive.getState();
  const author = run?.traces.find(canGrow)?.provenance;
  if (!run || !author) return;
  budget.turns = turns;
  withModel({
    status: "writing",
    author,
    retry: () => goOn(turns),
    work: (model, signal) => write(model, signal, run),
  });
}

/** Goes on beside a trace from `position`, at `temperature`, with the token `pick` or else a new draw. */
export function branch(parentId: string, position: number, temperature: number, pick?: number): void {
  if (useLive.getState().run?.traces.length === MOST_TRACES) {
    warn(`A run holds up to ${MOST_TRACES} traces. Start another to branch further.`);
    return;
  }
  const allWere = useLive.getState().status === "writing" && budget.turns === FULL_SPEED;
  halt("paused");
  const before = useLive.getState().run;
  const parent = before?.traces.find(({ id }) => id === parentId);
  if (!before || !parent) return;
  const { run, branch: fresh } = addBranch(before, parent, position);
  const { id } = fresh;
  let started = false;
  const onFirst = () => {
    started = true;
    followLane(id);
  };
  setHeat(id, temperature);
  budget.turns = FULL_SPEED;
  withModel({
    status: "writing",
    author: parent.provenance,
    retry: () => (started ? goOn() : branch(parentId, position, temperature, pick)),
    work: (model, signal) =>
      write(model, signal, run, { only: allWere ? undefined : id, fresh: { id, pick }, onFirst }),
  });
}

/** Reads the draft response as the model's answer to the draft prompt, at each lane's temperature. */
export function score(): void {
  const { draft, samplers, provenance } = settings();
  const response = useLive.getState().response;
  if (refuses(() => checkPromptText(draft) && checkPromptText(response, "response"))) return;
  withModel({
    status: "scoring",
    retry: score,
    async work(model, signal) {
      const { written, names } = await model.call((session) => session.score(draft, response, samplers));
      signal.throwIfAborted();
      const run = newRun(draft, samplers, provenance(model), response);
      const traces = run.traces.map((trace, lane): Trace => {
        const [first, ...rest] = written[lane];
        const sampler = sameSampler(samplers[lane], trace) ? undefined : samplers[lane];
        return { ...trace, steps: [{ ...first, sampler }, ...rest], end: "supplied" };
      });
      publish(
        { run: { ...run, traces, vocabulary: new Map(names) }, shown: undefined, heat: {}, speed: undefined },
        true,
      );
      followLane(undefined);
    },
  });
}

/** What the form's button does. */
export const submit = (turns?: number) => (useLive.getState().scoring ? score() : generate(turns));
