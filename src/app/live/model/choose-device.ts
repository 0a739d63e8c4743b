// Which device runs a model: one that has proved its numbers, and of two such, the faster.
import type { LiveDevice } from "../../../models/runtime/live-session.ts";
import { errorMessage } from "../../../util/errors.ts";
import type { DeviceChoice } from "../../url.ts";
import { Explained } from "./faults.ts";

/** Tokens a second times parameters, which wasm reaches on no machine. A GPU past this needs no comparing. */
const BEYOND_WASM = 40e9;

export interface DeviceRecord {
  passed?: LiveDevice[];
  /** How WebGPU failed its check. */
  gpuMismatch?: string;
  faster?: LiveDevice;
}

export interface Machine {
  gpu: "none" | "software" | "hardware";
  record: DeviceRecord;
  remember(change: DeviceRecord): void;
}

/** A model that is loaded on one device. */
export interface Candidate {
  /** Throws a `WrongNumbers` error if the device fails. */
  check(): Promise<unknown>;
  /** Tokens a second. */
  measure(): Promise<number>;
}

export interface Contest<C extends Candidate> extends Machine {
  wanted: DeviceChoice;
  /** Left out for a published export, whose graph is not made for wasm. */
  parameters?: number;
  /** Loads the model in place of any that is loaded, since a phone has no room for two. */
  load(device: LiveDevice): Promise<C>;
  signal: AbortSignal;
  onWarning(warning: string): void;
}

/** The device to try first. A software adapter is a hundred times slower than wasm. */
export function expectDevice(wanted: DeviceChoice, { gpu, record }: Machine): LiveDevice {
  if (wanted !== "auto") return wanted;
  return gpu === "hardware" && !record.gpuMismatch ? (record.faster ?? "webgpu") : "wasm";
}

/** Loads the model on the device that suits `wanted`, and gives it only once it has passed its check there. */
export async function chooseDevice<C extends Candidate>(contest: Contest<C>): Promise<C> {
  const { wanted, gpu, record, remember, parameters, load, signal, onWarning } = contest;

  async function loadChecked(device: LiveDevice): Promise<C> {
    const candidate = await load(device);
    if (record.passed?.includes(device)) return candidate;
    await candidate.check();
    remember({ passed: [...(record.passed ?? []), device] });
    return candidate;
  }
  function fallBack(): Promise<C> {
    if (record.gpuMismatch)
      onWarning(`WebGPU gives wrong numbers here, so wasm runs the model: ${record.gpuMismatch}.`);
    return loadChecked("wasm");
  }

  if (wanted === "wasm") return loadChecked("wasm");
  if (expectDevice(wanted, contest) === "wasm") return fallBack();
  if (gpu === "none") {
    const detail = "The model can run on the CPU instead, through wasm.";
    throw new Explained({ title: "This browser offers no WebGPU.", detail, ways: ["wasm"] });
  }

  let onGpu: C;
  try {
    onGpu = await loadChecked("webgpu");
  } catch (error) {
    if (Object(error).name !== "WrongNumbers") throw error;
    remember({ gpuMismatch: errorMessage(error) });
    return fallBack();
  }
  remember({ gpuMismatch: undefined });
  if (wanted === "webgpu" || record.faster || !parameters) return onGpu;

  const gpuSpeed = await onGpu.measure();
  // Noted now, so that a tab which wasm's memory brings down does not try it again.
  remember({ faster: "webgpu" });
  if (gpuSpeed * parameters > BEYOND_WASM) return onGpu;
  try {
    const onWasm = await loadChecked("wasm");
    if ((await onWasm.measure()) > gpuSpeed) {
      remember({ faster: "wasm" });
      return onWasm;
    }
  } catch (error) {
    // Any other failure of wasm leaves the GPU as the only way.
    if (signal.aborted) {
      remember({ faster: undefined });
      throw error;
    }
  }
  return load("webgpu");
}
