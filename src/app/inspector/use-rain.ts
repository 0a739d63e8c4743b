import { useState } from "react";
import type { Rainfall } from "../../charts/Rain.tsx";
import type { Step } from "../../trace/trace.ts";
import { useKeys } from "../ui/use-keys.ts";

const DRAWS = 1000;

/** A thousand new draws at a step, which last until another is shown. */
export function useRain(step: Step): { rain?: Rainfall; pour(): void } {
  const [fallen, setFallen] = useState<{ step: Step; rain: Rainfall }>();
  const pour = () => setFallen({ step, rain: Array.from({ length: DRAWS }, Math.random) });
  useKeys({ d: pour }, { repeat: false });
  return { rain: fallen?.step === step ? fallen.rain : undefined, pour };
}
