import { useEffect, useState } from "react";
import type { ModelIndex } from "../../models/card.ts";
import { useView } from "../navigation.ts";
import { useCacheChanges } from "./model/cache-changes.ts";
import { modelIndex } from "./model/catalogue.ts";
import { keptBytes, listMenuEntries } from "./model/menu-entries.ts";
import { type LiveDevice, pickDevice } from "./model/model-worker.ts";

/** The models on offer, and the model and device that the next run will use. With no server, Generate says why. */
export function usePlan() {
  const choice = useView((view) => view.device);
  const model = useView((view) => view.model);
  const [device, setDevice] = useState<LiveDevice>();
  const [index, setIndex] = useState<ModelIndex>();
  useEffect(() => void pickDevice(choice).then(setDevice, () => setDevice(undefined)), [choice]);
  const cacheChanges = useCacheChanges();
  // biome-ignore lint/correctness/useExhaustiveDependencies: loading a model may have had the server prepare it
  useEffect(() => void modelIndex().then(setIndex, () => setIndex({ cards: [], prepares: false })), [cacheChanges]);
  const menu = index && listMenuEntries(index, model);
  return { device, menu, entry: menu?.find((entry) => entry.choice === model) };
}

/** How much of a model this browser keeps. Undefined until that is known. */
export function useKeptBytes(prefix: string | undefined): number | undefined {
  const [bytes, setBytes] = useState<number>();
  const cacheChanges = useCacheChanges();
  // biome-ignore lint/correctness/useExhaustiveDependencies: the count stands for the cache's contents
  useEffect(() => void (prefix ? keptBytes(prefix).then(setBytes) : setBytes(0)), [prefix, cacheChanges]);
  return bytes;
}
