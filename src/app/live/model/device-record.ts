// What this browser has found out about running a model, so that it need not find out again.
import runtimeUrl from "onnxruntime-web/ort-wasm-simd-threaded.asyncify.wasm?url";
import { create } from "zustand";
import { persist } from "zustand/middleware";
import { findGpuAdapter } from "../../../models/runtime/gpu-device.ts";
import type { DeviceRecord, Machine } from "./choose-device.ts";

/** By model. A record holds only for the adapter and runtime that it names. */
export const useDeviceRecords = create<Record<string, { setting: string; record: DeviceRecord }>>()(
  persist(() => ({}), { name: "thermoscope-devices" }),
);

/** The GPU, and the record of the model whose files lie under `prefix`. */
export async function inspectMachine(prefix = "", dtype = ""): Promise<Machine & { adapter?: GPUAdapter }> {
  const adapter = await findGpuAdapter();
  const { vendor, architecture, device, description, isFallbackAdapter } = adapter?.info ?? {};
  // The runtime's file name holds a hash of its contents, and the browser compiles its shaders.
  const setting = JSON.stringify([vendor, architecture, device, description, runtimeUrl, navigator.userAgent]);
  const model = `${prefix} ${dtype}`;
  const stored = useDeviceRecords.getState()[model];
  const record = stored?.setting === setting ? { ...stored.record } : {};
  function remember(change: DeviceRecord): void {
    Object.assign(record, change);
    try {
      useDeviceRecords.setState({ [model]: { setting, record: { ...record } } });
    } catch {
      // With full storage the record lasts for this visit, and the next one checks again.
    }
  }
  return { adapter, gpu: !adapter ? "none" : isFallbackAdapter ? "software" : "hardware", record, remember };
}
