import { expect, test } from "vitest";
import { chooseDevice } from "../src/app/live/model/choose-device.ts";

/** A machine whose devices write so many tokens a second, or are "wrong", or run out of "memory". */
function machine(speeds, gpu = "hardware") {
  const record = {};
  return async function visit(wanted = "auto", stop = new AbortController()) {
    const [events, warnings] = [[], []];
    const { device } = await chooseDevice({
      ...{ wanted, gpu, record, parameters: 135e6, signal: stop.signal },
      remember: (change) => Object.assign(record, change),
      onWarning: (warning) => warnings.push(warning),
      async load(device) {
        events.push(`load ${device}`);
        if (device === "wasm") stop.signal.throwIfAborted();
        if (speeds[device] === "memory") throw new Error("out of memory");
        const check = async () => {
          events.push(`check ${device}`);
          if (speeds[device] === "wrong") throw Object.assign(new Error("it is off"), { name: "WrongNumbers" });
        };
        return { device, check, measure: async () => speeds[device] };
      },
    });
    return { device, events: events.join(", "), warnings };
  };
}

test.each([
  [{ webgpu: 500, wasm: 80 }, "webgpu", "load webgpu, check webgpu"],
  [{ webgpu: 29, wasm: 80 }, "wasm", "load webgpu, check webgpu, load wasm, check wasm"],
  [{ webgpu: 90, wasm: 80 }, "webgpu", "load webgpu, check webgpu, load wasm, check wasm, load webgpu"],
  [{ webgpu: 29, wasm: "memory" }, "webgpu", "load webgpu, check webgpu, load wasm, load webgpu"],
])("at speeds %j the choice is %s, and the next visit only loads it", async (speeds, device, events) => {
  const visit = machine(speeds);
  expect(await visit()).toEqual({ device, events, warnings: [] });
  expect(await visit()).toEqual({ device, events: `load ${device}`, warnings: [] });
});

test("a GPU that fails its check gives way to wasm and says why, until it is asked for and passes", async () => {
  const speeds = { webgpu: "wrong", wasm: 80 };
  const visit = machine(speeds);
  const warnings = ["WebGPU gives wrong numbers here, so wasm runs the model: it is off."];
  expect(await visit()).toMatchObject({ device: "wasm", warnings });
  expect(await visit()).toEqual({ device: "wasm", events: "load wasm", warnings });
  expect(await visit("webgpu")).toEqual({ device: "wasm", events: "load webgpu, check webgpu, load wasm", warnings });
  speeds.webgpu = 500;
  expect(await visit("webgpu")).toMatchObject({ device: "webgpu", warnings: [] });
  expect(await visit()).toMatchObject({ device: "webgpu", warnings: [] });
});

test("where wasm is wrong too, no model is given", async () => {
  await expect(machine({ webgpu: "wrong", wasm: "wrong" })()).rejects.toThrow("it is off");
});

test("a software adapter runs only when it is asked for", async () => {
  const visit = machine({ webgpu: 1, wasm: 80 }, "software");
  expect((await visit()).events).toBe("load wasm, check wasm");
  expect((await visit("webgpu")).events).toBe("load webgpu, check webgpu");
});

test("a comparison that is cancelled decides nothing", async () => {
  const [visit, stop] = [machine({ webgpu: 29, wasm: 80 }), new AbortController()];
  stop.abort();
  await expect(visit("auto", stop)).rejects.toThrow();
  expect((await visit()).device).toBe("wasm");
});
