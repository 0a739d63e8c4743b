import { useEffect, useState } from "react";
import type { ModelIndex } from "../../core/model-card.ts";
import { menuOf } from "../../state/live/model-menu.ts";
import { type LiveDevice, pickDevice } from "../../state/live/model-worker.ts";
import { modelIndex } from "../../state/live/models.ts";
import { useView } from "../../state/navigation.ts";

/** The models on offer, and the model and device that the next run will use. With no server, Generate says why. */
export function usePlan() {
  const choice = useView((view) => view.device);
  const model = useView((view) => view.model);
  const [device, setDevice] = useState<LiveDevice>();
  const [index, setIndex] = useState<ModelIndex>();
  useEffect(() => void pickDevice(choice).then(setDevice, () => setDevice(undefined)), [choice]);
  useEffect(() => void modelIndex().then(setIndex, () => setIndex({ cards: [], prepares: false })), []);
  const menu = index && menuOf(index, model);
  return { device, menu, entry: menu?.find((entry) => entry.choice === model) };
}
