import { navigate, useView } from "../navigation.ts";
import { Menu } from "../ui/Menu.tsx";
import type { DeviceChoice } from "../url.ts";
import { live, useLive } from "./use-live.ts";

const LENGTHS = [10, 50, 150, 300];

export function LiveSettings() {
  const device = useView((view) => view.device);
  const maxNewTokens = useLive((state) => state.maxNewTokens);
  const seed = useLive((state) => state.seed);
  return (
    <Menu label="Settings" className="tool settings">
      {() => (
        <>
          <label htmlFor="live-device">Device</label>
          <select
            id="live-device"
            value={device}
            onChange={(event) => navigate({ device: event.target.value as DeviceChoice })}
          >
            <option value="auto">Automatic: whichever is faster here</option>
            <option value="webgpu">WebGPU</option>
            <option value="wasm">wasm, on the CPU</option>
          </select>
          <label htmlFor="live-length">Length</label>
          <select
            id="live-length"
            value={maxNewTokens}
            onChange={(event) => live.configure({ maxNewTokens: Number(event.target.value) })}
          >
            {LENGTHS.map((length) => (
              <option key={length} value={length}>
                up to {length} tokens
              </option>
            ))}
          </select>
          <label htmlFor="live-seed">Seed</label>
          <input
            id="live-seed"
            inputMode="numeric"
            maxLength={15}
            placeholder="a new one for each run"
            value={seed ?? ""}
            onChange={({ target }) => {
              const digits = target.value.replace(/\D/g, "");
              live.configure({ seed: digits ? Number(digits) : undefined });
            }}
          />
        </>
      )}
    </Menu>
  );
}
