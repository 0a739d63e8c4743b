import type { StateStorage } from "zustand/middleware";
import type { Sampler } from "../../../trace/sampler.ts";
import type { Model, ModelRequest } from "../model/model.ts";
import type { RunStorage } from "./saved-run.ts";

/** All that the controller needs from outside. The page gives it the browser's, and a test its own. */
export interface Environment {
  openModel(request: ModelRequest): Promise<Model>;
  storage: RunStorage;
  /** Holds the settings over a reload. */
  settingsStorage(): StateStorage;
  clock: { now(): number; sleep(ms: number): Promise<void> };
  /** How often a run at full speed is drawn. */
  redrawMs: number;
  /** What the page's address chooses. */
  chosen(): Pick<ModelRequest, "choice" | "device"> & { lanes: Sampler[]; trace?: string };
  /** Makes the inspector follow the newest token of a trace, or by default of the hottest. */
  followLane(trace: string | undefined): void;
}
