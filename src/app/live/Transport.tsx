import type { MouseEvent } from "react";
import { IconButton } from "../ui/Icon.tsx";
import { canGrow, runLength } from "./state/run.ts";
import { FULL_SPEED, isBusy, PACES } from "./state/state.ts";
import { live, useLive } from "./use-live.ts";
import { useTransportKeys } from "./use-stage.ts";

export function Transport() {
  const busy = useLive(isBusy);
  const pace = useLive((state) => state.pace);
  const hasRun = useLive(({ run }) => run !== undefined);
  const atStart = useLive(({ run, shown }) => !run || (shown ?? runLength(run)) === 1);
  const atEnd = useLive(({ run, shown }) => run !== undefined && shown === undefined && !run.traces.some(canGrow));
  useTransportKeys();
  // After a click, Space should play or pause, and not press the same button again.
  const letGo = ({ detail, target }: MouseEvent) => detail > 0 && (target as Element).closest("button")?.blur();
  return (
    // biome-ignore lint/a11y: the buttons inside take the keys
    <div className="transport" onClick={letGo}>
      <IconButton icon="replay" label="Replay" off={!hasRun} onClick={() => live.replay()} />
      <IconButton icon="back" label="Step back" keys="Page Up" off={atStart} onClick={() => live.step(-1)} />
      <IconButton
        icon={busy ? "pause" : "play"}
        label={busy ? "Pause" : "Play"}
        keys="Space"
        onClick={live.playOrPause}
      />
      <IconButton icon="forward" label="Step" keys="Page Down" off={atEnd} onClick={() => live.step(1)} />
      <select aria-label="Pace" value={pace} onChange={({ target }) => live.configure({ pace: Number(target.value) })}>
        {PACES.map((value) => (
          <option key={value} value={value}>
            {value === FULL_SPEED ? "Full speed" : `${value} a second`}
          </option>
        ))}
      </select>
    </div>
  );
}
