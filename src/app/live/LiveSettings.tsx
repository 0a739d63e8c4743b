import { sort } from "d3";
import { navigate, useView } from "../navigation.ts";
import type { DeviceChoice } from "../url.ts";
import { PaceSelect } from "./Transport.tsx";
import { live, useLive } from "./use-live.ts";

const LENGTHS = [10, 50, 150, 300];

export function LiveSettings() {
  const device = useView((view) => view.device);
  const maxNewTokens = useLive((state) => state.maxNewTokens);
  const seed = useLive((state) => state.seed);
  const framing = useLive((state) => state.framing);
  return (
    <>
      <h2>Settings</h2>
      <div className="settings">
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
          {sort(new Set([...LENGTHS, maxNewTokens])).map((length) => (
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
        <label htmlFor="live-format">Format</label>
        <select
          id="live-format"
          value={framing.raw_prompt ? "raw" : "chat"}
          onChange={({ target }) => live.configure({ framing: { ...framing, raw_prompt: target.value === "raw" } })}
        >
          <option value="chat">a turn in the chat template</option>
          <option value="raw">raw text to continue</option>
        </select>
        <label htmlFor="live-system">System</label>
        <textarea
          id="live-system"
          rows={2}
          dir="auto"
          disabled={framing.raw_prompt}
          placeholder="the model’s own system prompt"
          value={framing.system_prompt ?? ""}
          onChange={({ target }) => live.configure({ framing: { system_prompt: target.value } })}
        />
        <label htmlFor="live-pace">Pace</label>
        <PaceSelect id="live-pace" />
      </div>
    </>
  );
}
