import type { StoreApi } from "zustand/vanilla";
import type { Framing } from "../../../trace/framing.ts";
import { lastSampler, type Sampler } from "../../../trace/sampler.ts";
import type { Trace } from "../../../trace/trace.ts";
import type { ByteProgress } from "../../../util/progress.ts";
import type { Fault } from "../model/faults.ts";
import { DEFAULT_LENGTH, listGrowing, type Run, runLength } from "./run.ts";
import type { SavedRun } from "./saved-run.ts";

export const FULL_SPEED = Number.POSITIVE_INFINITY;
/** Tokens a second in each lane. */
export const PACES = [1, 2, 4, 8, FULL_SPEED];
/** Tokens a second of a replay at full speed: about what a small model writes. */
const FASTEST_REPLAY = 16;

export interface Settings {
  draft: string;
  /** Whether Live is set to score `response`, and not to generate. */
  scoring: boolean;
  response: string;
  maxNewTokens: number;
  /** Without one, each run takes a new seed. */
  seed?: number;
  framing: Framing;
  pace: number;
}

export interface LiveState extends Settings {
  status: "idle" | "loading" | "writing" | "scoring" | "measuring" | "opening" | "replaying" | "paused";
  progress?: ByteProgress;
  fault?: Fault;
  /** What went wrong without stopping the run. */
  warnings: string[];
  /** A warning about one run, which shows only while that run does. */
  runWarning?: { key?: string; text: string };

  run?: Run;
  /** While a run is wound back: how many of its tokens show. */
  shown?: number;
  /** How many more tokens to write. Each press of Step adds one, so that none is lost while the model thinks. */
  turns: number;
  /** The samplers that traces have been set to, by their ids. */
  turned: Record<string, Sampler | undefined>;
  /** Of the model's last stretch of writing. */
  speed?: { threads: number; tokensPerSecond?: number };
  /** The result of "Measure this device". */
  measured?: { name: string; tokens: number; tokensPerSecond: number };
  /** Newest first. */
  savedRuns: SavedRun[];
}

export type LiveStore = StoreApi<LiveState>;

export const INITIAL_STATE: LiveState = {
  draft: "",
  scoring: false,
  response: "",
  maxNewTokens: DEFAULT_LENGTH,
  framing: {},
  pace: FULL_SPEED,
  status: "idle",
  warnings: [],
  turns: 0,
  turned: {},
  savedRuns: [],
};

export const addWarning = (warning: string) => (state: LiveState) => ({
  warnings: [...new Set([...state.warnings, warning])],
});

export const isBusy = ({ status }: LiveState) => status !== "idle" && status !== "paused";

export const isAtStart = ({ run, shown }: LiveState) => !run || (shown ?? runLength(run)) === 1;

export const isAtEnd = ({ run, shown }: LiveState) =>
  run !== undefined && shown === undefined && listGrowing(run).length === 0;

/** What a trace's next token is drawn with. */
export const nextSampler = ({ turned }: LiveState, trace: Trace) => turned[trace.id] ?? lastSampler(trace);

export const currentRunWarning = ({ run, runWarning }: LiveState) =>
  run && runWarning?.key === run.key ? runWarning?.text : undefined;

export const replayPace = ({ pace }: LiveState) => Math.min(FASTEST_REPLAY, pace);

/** While tokens arrive by themselves: how many each second. */
export function currentPace(state: LiveState): number | undefined {
  if (state.status === "replaying") return replayPace(state);
  return state.status === "writing" && state.turns === FULL_SPEED ? state.pace : undefined;
}
