import { useQuery } from "@tanstack/react-query";
import { useView } from "../navigation.ts";
import { fetchModelIndex } from "./model/catalogue.ts";
import { expectDevice } from "./model/choose-device.ts";
import { inspectMachine, useDeviceRecords } from "./model/device-record.ts";
import { listMenuEntries } from "./model/menu-entries.ts";

/** The models on offer, and the model and device that the next run will use. */
export function usePlan() {
  const choice = useView((view) => view.device);
  const model = useView((view) => view.model);
  const { data: index, error } = useQuery({
    queryKey: ["models", "index"],
    queryFn: () => fetchModelIndex(),
    staleTime: 0,
  });
  const menu = index && listMenuEntries(index, model);
  const entry = menu?.find((entry) => entry.choice === model);
  const { data: machine } = useQuery({
    queryKey: ["machine", entry?.prefix, entry?.dtype, useDeviceRecords()],
    queryFn: () => inspectMachine(entry?.prefix, entry?.dtype),
  });
  return {
    menu,
    error,
    entry,
    device: machine && expectDevice(choice, machine),
    maxBufferSize: machine?.adapter?.limits?.maxBufferSize,
  };
}
