import { create } from "zustand";
import type { Truncation } from "../../../trace/trace.ts";
import type { ByteProgress } from "../../../util/progress.ts";
import type { Fault } from "../model/faults.ts";
import { DEFAULT_LENGTH, type Run } from "./run.ts";

export const FULL_SPEED = Number.POSITIVE_INFINITY;
/** Tokens a second in each lane. */
export const PACES = [1, 2, 4, 8, FULL_SPEED];

interface LiveState {
  draft: string;
  /** Whether Live is set to score `response`, and not to generate. */
  scoring: boolean;
  response: string;
  maxNewTokens: number;
  /** Without one, each run takes a new seed. */
  seed?: number;
  truncation: Truncation;
  pace: number;

  status: "idle" | "loading" | "writing" | "scoring" | "measuring" | "opening" | "replaying" | "paused";
  progress?: ByteProgress;
  fault?: Fault;
  /** What went wrong without stopping the run. */
  warnings: string[];

  run?: Run;
  /** While a run is wound back: how many of its tokens show. */
  shown?: number;
  /** Temperatures that lanes have been turned to, by trace id. */
  heat: Record<string, number>;
  /** Goes up whenever the browser gains or loses a model's files. */
  cacheChanges: number;
  /** Of the model's last stretch of writing. */
  speed?: { threads: number; tokensPerSecond?: number };
}

export const useLive = create<LiveState>(() => ({
  draft: "",
  scoring: false,
  response: "",
  maxNewTokens: DEFAULT_LENGTH,
  truncation: {},
  pace: FULL_SPEED,
  status: "idle",
  warnings: [],
  heat: {},
  cacheChanges: 0,
}));

export const noteCacheChange = () => useLive.setState(({ cacheChanges }) => ({ cacheChanges: cacheChanges + 1 }));

export function warn(warning: string): void {
  useLive.setState(({ warnings }) => ({ warnings: [...new Set([...warnings, warning])] }));
}

export const isBusy = ({ status }: LiveState) => status !== "idle" && status !== "paused";

export function setHeat(trace: string, temperature: number): void {
  useLive.setState(({ heat }) => ({ heat: { ...heat, [trace]: temperature } }));
}
