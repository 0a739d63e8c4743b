import { useState } from "react";
import { megabytes } from "../../core/format.ts";
import { LIVE_MODEL, type ModelCard, weightBytes } from "../../core/model-card.ts";
import { useLive } from "../../state/live.ts";
import { isLiveModel, listModels } from "../../state/models.ts";
import { navigate, useView } from "../../state/navigation.ts";
import type { DeviceChoice } from "../../state/view.ts";
import { modelName } from "../shell/model-name.ts";

const LENGTHS = [10, 50, 150, 300];

export function LiveSettings() {
  const model = useView((view) => view.model);
  const device = useView((view) => view.device);
  const maxNewTokens = useLive((state) => state.maxNewTokens);
  const seed = useLive((state) => state.seed);
  const [cards, setCards] = useState<ModelCard[]>([]);
  const others = cards.filter((card) => !isLiveModel(card) || card.folder === model);

  return (
    <>
      <button type="button" popoverTarget="live-settings">
        Settings
      </button>
      <aside
        id="live-settings"
        className="card settings"
        popover="auto"
        aria-label="Settings"
        // With no server the list stays empty, and Generate says why.
        onToggle={(event) => event.newState === "open" && listModels().then(setCards, () => {})}
      >
        <label htmlFor="live-model">Model</label>
        <select
          id="live-model"
          value={model ?? ""}
          onChange={(event) => navigate({ model: event.target.value || undefined })}
        >
          <option value="">{modelName({ model: LIVE_MODEL, dtype: "q8" })}</option>
          {others.map((card) => (
            <option key={card.folder} value={card.folder}>
              {modelName(card)} · {megabytes(weightBytes(card))}
            </option>
          ))}
          {model && !others.some((card) => card.folder === model) && <option value={model}>{model}</option>}
        </select>
        <label htmlFor="live-device">Device</label>
        <select
          id="live-device"
          value={device}
          onChange={(event) => navigate({ device: event.target.value as DeviceChoice })}
        >
          <option value="auto">Automatic: WebGPU on real hardware, else wasm</option>
          <option value="webgpu">WebGPU</option>
          <option value="wasm">wasm, on the CPU</option>
        </select>
        <label htmlFor="live-length">Length</label>
        <select
          id="live-length"
          value={maxNewTokens}
          onChange={(event) => useLive.setState({ maxNewTokens: Number(event.target.value) })}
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
            useLive.setState({ seed: digits ? Number(digits) : undefined });
          }}
        />
      </aside>
    </>
  );
}
