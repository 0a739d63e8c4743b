import { useQuery } from "@tanstack/react-query";
import { useEffect, useState } from "react";
import type { ModelIndex } from "../../models/card.ts";
import { useView } from "../navigation.ts";
import { useCacheChanges } from "./model/cache-changes.ts";
import { modelIndex } from "./model/catalogue.ts";
import { expectDevice } from "./model/choose-device.ts";
import { inspectMachine, useDeviceRecords } from "./model/device-record.ts";
import { keptBytes, listMenuEntries } from "./model/menu-entries.ts";

/** The models on offer, and the model and device that the next run will use. With no server, Generate says why. */
export function usePlan() {
  const choice = useView((view) => view.device);
  const model = useView((view) => view.model);
  const [index, setIndex] = useState<ModelIndex>();
  const cacheChanges = useCacheChanges();
  // biome-ignore lint/correctness/useExhaustiveDependencies: loading a model may have had the server prepare it
  useEffect(() => void modelIndex().then(setIndex, () => setIndex({ cards: [], prepares: false })), [cacheChanges]);
  const menu = index && listMenuEntries(index, model);
  const entry = menu?.find((entry) => entry.choice === model);
  const { data: machine } = useQuery({
    queryKey: ["machine", entry?.prefix, entry?.dtype, useDeviceRecords()],
    queryFn: () => inspectMachine(entry?.prefix, entry?.dtype),
  });
  return {
    menu,
    entry,
    device: machine && expectDevice(choice, machine),
    maxBufferSize: machine?.adapter?.limits?.maxBufferSize,
  };
}

/** How much of a model this browser keeps. Undefined until that is known. */
export function useKeptBytes(prefix: string | undefined): number | undefined {
  const [bytes, setBytes] = useState<number>();
  const cacheChanges = useCacheChanges();
  // biome-ignore lint/correctness/useExhaustiveDependencies: the count stands for the cache's contents
  useEffect(() => void (prefix ? keptBytes(prefix).then(setBytes) : setBytes(0)), [prefix, cacheChanges]);
  return bytes;
}
