/** The limits that the runtime would raise to the adapter's, if it made the device itself. */
const LIMITS = [
  "maxBindGroups",
  "maxBufferSize",
  "maxStorageBufferBindingSize",
  "maxStorageBuffersPerShaderStage",
  "maxComputeWorkgroupStorageSize",
  "maxComputeWorkgroupsPerDimension",
  "maxComputeInvocationsPerWorkgroup",
  "maxComputeWorkgroupSizeX",
  "maxComputeWorkgroupSizeY",
  "maxComputeWorkgroupSizeZ",
] as const;

export const findGpuAdapter = async () =>
  (await navigator.gpu?.requestAdapter({ powerPreference: "high-performance" }).catch(() => null)) ?? undefined;

/**
 * A device without the `subgroups` feature. Given that feature, the runtime's attention for 32 tokens or more assumes
 * subgroups of at least eight lanes, and on an adapter with fewer it returns wrong numbers without any error.
 */
export async function requestGpuDevice(): Promise<GPUDevice> {
  const adapter = await findGpuAdapter();
  if (!adapter) throw new Error("this browser offers no WebGPU to a worker");
  return adapter.requestDevice({
    requiredFeatures: adapter.features.has("shader-f16") ? ["shader-f16"] : [],
    requiredLimits: Object.fromEntries(LIMITS.map((name) => [name, adapter.limits[name]])),
  });
}
