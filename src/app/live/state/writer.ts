// What the model does for Live: write, go on, branch and score.

import { framingId, readFraming } from "../../../trace/framing.ts";
import { checkPromptText } from "../../../trace/limits.ts";
import type { Provenance } from "../../../trace/provenance.ts";
import { plainSampler, type Sampler, sameSampler } from "../../../trace/sampler.ts";
import type { Trace } from "../../../trace/trace.ts";
import { errorMessage } from "../../../util/errors.ts";
import type { Model } from "../model/model.ts";
import type { Environment } from "./environment.ts";
import {
  addBranch,
  appendStep,
  countSupplied,
  listGrowing,
  MOST_TRACES,
  newRun,
  type Run,
  removeBranch,
  runLength,
  streamName,
  tokenLimit,
} from "./run.ts";
import { FULL_SPEED, type LiveStore, nextSampler } from "./state.ts";
import type { Tasks } from "./tasks.ts";

interface Start {
  /** The one trace to write, if not all. */
  only?: string;
  /** A branch that has no token of its own yet, and that token, unless it is to be drawn. */
  fresh?: { id: string; pick?: number };
}

/** A trace that went on elsewhere names both devices. */
function onDevice(trace: Trace, device: string): Trace {
  const devices = trace.provenance.device?.split(", ") ?? [];
  if (devices.includes(device)) return trace;
  return { ...trace, provenance: { ...trace.provenance, device: [...devices, device].join(", ") } };
}

export type Writer = ReturnType<typeof createWriter>;

export function createWriter({ getState, setState }: LiveStore, tasks: Tasks, environment: Environment) {
  const { halt, keepPace, publish, withModel } = tasks;
  const { clock, chosen, followLane } = environment;

  const setSampler = (id: string, sampler: Sampler) =>
    setState(({ turned }) => ({ turned: { ...turned, [id]: plainSampler(sampler) } }));

  /** Changes the sampler of a trace on screen, from its next token on. */
  function turnTrace(id: string, change: (sampler: Sampler) => Sampler): void {
    const trace = getState().run?.traces.find((trace) => trace.id === id);
    if (trace) setSampler(id, change(nextSampler(getState(), trace)));
  }

  /** Nothing of `run` shows until its first turn is written, so a run that cannot start leaves the last one on screen. */
  async function write(model: Model, signal: AbortSignal, run: Run, { only, fresh }: Start = {}) {
    // One request has one context, and a file may hold traces that were framed in several ways.
    const framing = readFraming(listGrowing(run).find(({ id }) => (only ?? fresh?.id ?? id) === id)?.provenance ?? {});
    const isFramedAlike = (trace: Trace) => framingId(trace.provenance) === framingId(framing);
    const growing = () => listGrowing(run).filter((trace) => (only ?? trace.id) === trace.id && isFramedAlike(trace));
    const isNew = run !== getState().run;
    const room = Math.max(...growing().map(tokenLimit));
    const measured = { tokens: 0, ms: 0 };
    for (let lanes = growing(), turn = 0; lanes.length > 0; lanes = growing(), turn++) {
      const start = clock.now();
      const requests = lanes.map((trace) => ({
        tokens: trace.steps.map(({ id }) => id),
        supplied: countSupplied(trace),
        sampler: nextSampler(getState(), trace),
        seed: trace.provenance.seed ?? 0,
        stream: streamName(trace),
        pick: turn === 0 && trace.id === fresh?.id ? fresh.pick : undefined,
      }));
      const { written, names, context } = await model.next(run.prompt.text ?? "", room, requests, framing);
      signal.throwIfAborted();

      for (const [id, name] of names) run.vocabulary.set(id, name);
      const traces = run.traces.map((trace) => {
        const lane = lanes.indexOf(trace);
        if (lane < 0) return trace;
        const [{ step, isEnd }, { sampler, pick }] = [written[lane], requests[lane]];
        const taken = pick === undefined ? step : { ...step, picked: true };
        return appendStep({ context, ...onDevice(trace, model.device) }, taken, sampler, isEnd);
      });
      run = { ...run, traces };
      // The first turn also reads the prompt, and a slower pace only adds waiting, so neither counts.
      if (turn > 0)
        Object.assign(measured, { tokens: measured.tokens + lanes.length, ms: measured.ms + clock.now() - start });
      const speed = { threads: model.threads, tokensPerSecond: (1000 * measured.tokens) / measured.ms || undefined };
      const { turns, pace } = getState();
      publish({ run, speed, shown: undefined }, turn === 0 || turns < FULL_SPEED || pace < FULL_SPEED);
      if (turn === 0 && isNew) followLane(fresh?.id);

      if (turns <= 1) return;
      if (turns === FULL_SPEED) await keepPace(start, pace);
      else setState({ turns: turns - 1 });
      signal.throwIfAborted();
    }
  }

  /** After a fault, what has reached the screen goes on, and what has not is begun `again`. */
  function resumeOr(again: () => void): () => void {
    const before = getState().run?.traces.map(({ id }) => id);
    return () => (getState().run?.traces.some(({ id }) => !before?.includes(id)) ? goOn() : again());
  }

  function refuses(check: () => void): boolean {
    try {
      check();
      return false;
    } catch (error) {
      setState({ fault: { title: `This cannot be used: ${errorMessage(error)}.`, ways: [] } });
      return true;
    }
  }

  function settings() {
    const { draft, maxNewTokens, seed = Math.floor(Math.random() * 1e6) } = getState();
    const framing = readFraming(getState().framing);
    const provenance = (model: Model): Provenance => ({
      ...model.provenance,
      seed,
      max_new_tokens: maxNewTokens,
      ...framing,
    });
    return { draft, framing, provenance };
  }

  /** Starts a run on the draft prompt. */
  function generate(turns = FULL_SPEED): void {
    const { draft, provenance } = settings();
    if (refuses(() => checkPromptText(draft))) return;
    setState({ turns });
    withModel({
      status: "writing",
      retry: resumeOr(() => generate(turns)),
      work(model, signal) {
        const { lanes } = chosen();
        const run = newRun(draft, lanes, provenance(model));
        for (const [lane, { id }] of run.traces.entries()) setSampler(id, lanes[lane]);
        return write(model, signal, run);
      },
    });
  }

  /** Writes more of the run on screen. */
  function goOn(turns = FULL_SPEED): void {
    halt("paused");
    const { run } = getState();
    const author = listGrowing(run).at(0)?.provenance;
    if (!run || !author) return;
    setState({ turns });
    withModel({
      status: "writing",
      author,
      retry: () => goOn(turns),
      work: (model, signal) => write(model, signal, run),
    });
  }

  /** Goes on beside a trace from `position`, under `sampler`, with the token `pick` or else a new draw. */
  function branch(parentId: string, position: number, sampler: Sampler, pick?: number): void {
    if (getState().run?.traces.length === MOST_TRACES) {
      const text = `A run holds up to ${MOST_TRACES} traces. Delete a branch, or start another run.`;
      setState({ runWarning: { key: getState().run?.key, text } });
      return;
    }
    const allWere = getState().status === "writing" && getState().turns === FULL_SPEED;
    halt("paused");
    const before = getState().run;
    const parent = before?.traces.find(({ id }) => id === parentId);
    if (!before || !parent) return;
    const { run, branch: fresh } = addBranch(before, parent, position);
    const { id } = fresh;
    setSampler(id, sampler);
    setState({ turns: FULL_SPEED });
    withModel({
      status: "writing",
      author: parent.provenance,
      retry: resumeOr(() => branch(parentId, position, sampler, pick)),
      work: (model, signal) => write(model, signal, run, { only: allWere ? undefined : id, fresh: { id, pick } }),
    });
  }

  function deleteBranch(id: string): void {
    halt("paused");
    const { run: before, shown = FULL_SPEED } = getState();
    if (!before) return;
    const run = removeBranch(before, id);
    publish({ run, shown: shown < runLength(run) ? shown : undefined, runWarning: undefined });
    halt("paused");
    if (chosen().trace === id) followLane(undefined);
  }

  /** Reads the draft response as the model's answer to the draft prompt, under each lane's sampler. */
  function score(): void {
    const { draft, framing, provenance } = settings();
    const response = getState().response;
    if (refuses(() => checkPromptText(draft) && checkPromptText(response, "response"))) return;
    withModel({
      status: "scoring",
      retry: score,
      async work(model, signal) {
        const samplers = chosen().lanes.map(plainSampler);
        const { written, names, context } = await model.score(draft, response, samplers, framing);
        signal.throwIfAborted();
        const run = newRun(draft, samplers, provenance(model), response);
        const traces = run.traces.map((trace, lane): Trace => {
          const [first, ...rest] = written[lane];
          const sampler = sameSampler(samplers[lane], trace) ? undefined : samplers[lane];
          return { ...trace, context, steps: [{ ...first, sampler }, ...rest], end: "supplied" };
        });
        publish({ run: { ...run, traces, vocabulary: new Map(names) }, shown: undefined, speed: undefined });
        followLane(undefined);
      },
    });
  }

  /** What the form's button does. */
  const submit = (turns?: number) => (getState().scoring ? score() : generate(turns));

  return { submit, generate, goOn, branch, deleteBranch, turn: turnTrace };
}
