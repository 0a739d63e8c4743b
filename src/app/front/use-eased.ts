import { easeCubicOut, timer } from "d3";
import { useEffect, useEffectEvent, useState } from "react";
import { prefersStillness } from "../../charts/use-glide.ts";

const EASE_MS = 260;

/** A number that runs after `target`, from wherever it has got to. */
export function useEased(target: number): number {
  const [value, setValue] = useState(target);
  const readValue = useEffectEvent(() => value);
  useEffect(() => {
    const from = readValue();
    if (from === target || prefersStillness()) return setValue(target);
    const clock = timer((elapsed) => {
      if (elapsed >= EASE_MS) clock.stop();
      setValue(elapsed >= EASE_MS ? target : from + (target - from) * easeCubicOut(elapsed / EASE_MS));
    });
    return () => clock.stop();
  }, [target]);
  return value;
}
