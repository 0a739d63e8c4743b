import { easeCubicOut, timer } from "d3";
import { useEffect, useState } from "react";

const GLIDE_MS = 220;

/** How long to glide when `pace` values arrive each second. Where they come too fast to be drawn one by one, not at all. */
export const glideFor = (pace = 1) => (pace > 16 ? 0 : Math.min(GLIDE_MS, 600 / pace));

export const prefersStillness = () => matchMedia("(prefers-reduced-motion: reduce)").matches;

/**
 * Lets a picture glide when `key` changes: it gives the value from before the change, and how far on the glide is, from
 * 0 to 1. A new value under the same key, such as a slider's, shows at once.
 */
export function useGlide<T>(value: T, key: unknown, duration = GLIDE_MS): [from: T, progress: number] {
  const [state, setState] = useState({ key, latest: value, from: value, progress: 1 });
  if (state.latest !== value) {
    const glides = state.key !== key && state.progress === 1 && !prefersStillness();
    setState({ key, latest: value, from: state.latest, progress: glides ? 0 : 1 });
  }
  const moving = state.progress < 1;
  useEffect(() => {
    if (!moving) return;
    const clock = timer((elapsed) => {
      const progress = easeCubicOut(Math.min(1, elapsed / duration));
      setState((now) => (now.progress < 1 ? { ...now, progress } : now));
    });
    return () => clock.stop();
  }, [moving, duration]);
  return [state.from, state.progress];
}
