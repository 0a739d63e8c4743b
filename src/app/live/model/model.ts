// All that Live knows of a model.
import type { LiveDevice, LiveSession } from "../../../models/runtime/live-session.ts";
import type { Provenance } from "../../../trace/provenance.ts";
import type { ByteProgress } from "../../../util/progress.ts";
import type { DeviceChoice } from "../../url.ts";

export interface ModelRequest {
  /** Undefined for the default model. */
  choice?: string;
  device: DeviceChoice;
  /** The model that it has to be, if not just any. */
  author?: Provenance;
  /** Whether to load it anew, even if it is running. */
  reload?: boolean;
  /** Aborting gives up a download. */
  signal: AbortSignal;
  /** Called only if the model has to be loaded, and first with nothing. */
  onProgress(progress?: ByteProgress): void;
  onWarning(warning: string): void;
}

export interface Model extends Pick<LiveSession, "next" | "score"> {
  provenance: Provenance;
  device: LiveDevice;
  threads: number;
  /** Why the browser could not keep its files, if it could not. */
  unkept?: string;
}
