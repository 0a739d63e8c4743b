import type { ComponentProps } from "react";
import { IconButton } from "../ui/Icon.tsx";
import { FULL_SPEED, isAtEnd, isAtStart, isBusy, PACES } from "./state/state.ts";
import { live, useLive } from "./use-live.ts";

export function PaceSelect(props: ComponentProps<"select">) {
  const pace = useLive((state) => state.pace);
  return (
    <select {...props} value={pace} onChange={({ target }) => live.configure({ pace: Number(target.value) })}>
      {PACES.map((value) => (
        <option key={value} value={value}>
          {value === FULL_SPEED ? "Full speed" : `${value} a second`}
        </option>
      ))}
    </select>
  );
}

export function Transport() {
  const busy = useLive(isBusy);
  const atStart = useLive(isAtStart);
  const atEnd = useLive(isAtEnd);
  return (
    <div className="transport">
      <IconButton icon="replay" label="Replay" onClick={() => live.replay()} />
      <IconButton icon="back" label="Step back" keys="Page Up" off={atStart} onClick={() => live.step(-1)} />
      <IconButton
        icon={busy ? "pause" : "play"}
        label={busy ? "Pause" : "Play"}
        keys="Space"
        onClick={live.playOrPause}
      />
      <IconButton icon="forward" label="Step" keys="Page Down" off={atEnd} onClick={() => live.step(1)} />
      <PaceSelect aria-label="Pace" />
    </div>
  );
}
