import { create } from "zustand";
import { messageOf } from "../core/errors.ts";
import { shortHash } from "../core/hash.ts";
import { checkPromptText } from "../core/limits.ts";
import type { ByteProgress, ModelCard } from "../core/model-card.ts";
import { textOf, type Vocabulary } from "../core/text.ts";
import type { Prompt, Trace } from "../core/trace.ts";
import { type LiveDevice, ModelWorker, pickDevice } from "./model-worker.ts";
import { findModel } from "./models.ts";
import { NO_SELECTION, navigate, useView } from "./navigation.ts";

export const LIVE_TEMPERATURES = [0.3, 0.8, 1.5];
/** Drawing competes with the model for the CPU, and nobody reads faster than this. */
const REDRAW_MS = 125;

export interface Run {
  prompt: Prompt;
  traces: Trace[];
  vocabulary: Vocabulary;
  card: ModelCard;
  device: LiveDevice;
  threads: number;
  seed: number;
  tokensPerSecond?: number;
}

interface LiveState {
  draft: string;
  maxNewTokens: number;
  /** Without one, each run takes a new seed. */
  seed?: number;
  status: "idle" | "loading" | "writing";
  progress?: ByteProgress;
  error?: string;
  run?: Run;
}

export const useLive = create<LiveState>(() => ({ draft: "", maxNewTokens: 150, status: "idle" }));

let worker: ModelWorker | undefined;
/** Belongs to the current run. An aborted run changes nothing more. */
let current = new AbortController();
/** The run in progress, which may be a few tokens ahead of the one on screen. */
let inProgress: Run | undefined;

function closeWorker(): void {
  worker?.end();
  worker = undefined;
}

/** A trace that will grow no more. Its text is spelt out only now. */
function closed(trace: Trace): Trace {
  const end = trace.end ?? "stopped";
  return { ...trace, end, text: textOf({ steps: trace.steps, end }) };
}

/** Takes effect at once: a step that the worker is still computing is dropped when it arrives. */
export function stop(error?: string): void {
  current.abort();
  if (!worker?.loaded) closeWorker();
  if (inProgress) useLive.setState({ run: { ...inProgress, traces: inProgress.traces.map(closed) } });
  inProgress = undefined;
  useLive.setState({ status: "idle", progress: undefined, error });
}

async function write(
  card: ModelCard,
  device: LiveDevice,
  signal: AbortSignal,
  report: (progress: ByteProgress) => void,
) {
  if (worker?.card.folder !== card.folder || worker.device !== device) closeWorker();
  worker ??= new ModelWorker(card, device);
  const model = worker;
  const { draft, maxNewTokens, seed = Math.floor(Math.random() * 1e6) } = useLive.getState();
  const loaded = await model.load(report);
  signal.throwIfAborted();
  // Runs get different ids, so that their files can be imported together.
  const promptId = `live-${shortHash(JSON.stringify([draft, seed]), 8)}`;
  const settings = { promptId, prompt: draft, temperatures: LIVE_TEMPERATURES, maxNewTokens, seed };
  const { traces, refusal } = await model.call((session) => session.start(settings));
  signal.throwIfAborted();
  if (!traces) return stop(`This prompt cannot be used: ${refusal}.`);

  let run: Run = { prompt: { id: promptId, text: draft }, traces, card, device, seed, ...loaded };
  const start = performance.now();
  let tokens = 0;
  let shownAt = Number.NEGATIVE_INFINITY;
  let asked = model.call((session) => session.next());
  for (let turn = await asked; turn; turn = await asked) {
    signal.throwIfAborted();
    // The worker computes the next turn while the page draws this one.
    asked = model.call((session) => session.next());
    if (tokens === 0 && useView.getState().route === "live") navigate(NO_SELECTION);
    tokens += turn.length;
    const grown = run.traces.map((trace) => {
      const news = turn.find(({ id }) => id === trace.id);
      return news ? { ...trace, steps: [...trace.steps, news.step], end: news.end } : trace;
    });
    const now = performance.now();
    run = { ...run, traces: grown, tokensPerSecond: (1000 * tokens) / (now - start) };
    inProgress = run;
    if (now - shownAt < REDRAW_MS) continue;
    shownAt = now;
    useLive.setState({ status: "writing", progress: undefined, run });
  }
  if (!signal.aborted) stop();
}

/** Writes the draft prompt's traces, loading the model first if need be. */
export async function generate(): Promise<void> {
  try {
    checkPromptText(useLive.getState().draft);
  } catch (error) {
    return useLive.setState({ error: `This prompt cannot be used: ${messageOf(error)}.` });
  }
  stop();
  current = new AbortController();
  const { signal } = current;
  const report = (progress: ByteProgress) => signal.aborted || useLive.setState({ progress });
  const { model, device: choice } = useView.getState();

  useLive.setState({ status: "loading" });
  let device: LiveDevice | undefined;
  try {
    const picked = await pickDevice(choice);
    const card = await findModel(model, signal, report);
    signal.throwIfAborted();
    device = picked;
    await write(card, device, signal, report);
  } catch (error) {
    if (signal.aborted) return;
    if (!device) return stop(messageOf(error));
    closeWorker();
    const advice = device === "webgpu" ? "Generate again, or choose wasm under Settings." : "Generate again to retry.";
    stop(`The run stopped on ${device}: ${messageOf(error).replace(/\.$/, "")}. ${advice}`);
  }
}
