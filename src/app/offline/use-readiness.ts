import { skipToken, useQuery } from "@tanstack/react-query";
import { readModelIndex } from "../live/model/catalogue.ts";
import { isModelStored } from "../live/model/kept-files.ts";
import { listMenuEntries } from "../live/model/menu-entries.ts";
import { useView } from "../navigation.ts";
import { useOpenStudy } from "../queries.ts";
import { copyQuery, holdsStudy, latestReleaseQuery, matchModelIndex, type OfflineCopy } from "./copy.ts";
import { needsModel } from "./prepare.ts";

/** A model runs with no server if the browser has its files, and the copy's list of models names it. */
async function listStoredModels(copy: OfflineCopy, choice: string | undefined) {
  const index = await readModelIndex(await matchModelIndex(copy));
  const entries = listMenuEntries(index, choice);
  const stored = await Promise.all(entries.map(isModelStored));
  const models = entries.filter((_, i) => stored[i]);
  return { models, lacksModel: needsModel(index, choice) && !models.some((entry) => entry.choice === choice) };
}

/** What works with no server, and whether that covers the open study and the chosen model. */
export function useReadiness() {
  const name = useView((view) => view.study);
  const choice = useView((view) => view.model);
  const study = useOpenStudy();
  const { data: copy, dataUpdatedAt, error } = useQuery(copyQuery);
  // With the server gone this fails, and the stored release is the latest that can be had.
  const latest = useQuery({ ...latestReleaseQuery, enabled: Boolean(copy) });
  const stored = useQuery({
    queryKey: ["models", "offline", choice, dataUpdatedAt],
    queryFn: copy ? () => listStoredModels(copy, choice) : skipToken,
    placeholderData: (last, query) => (copy && query?.queryKey[2] === choice ? last : undefined),
    gcTime: 0,
  });
  const facts = copy &&
    stored.data &&
    !study.isPending && {
      ...stored.data,
      studies: copy.studies,
      lacksStudy: !study.data || !holdsStudy(copy, name, study.data.manifest),
      isOutdated: latest.isSuccess && !latest.isFetching && latest.data !== copy.release,
    };
  return { hasCopy: Boolean(copy || error), facts: facts || undefined, error: error ?? stored.error };
}

export type Readiness = NonNullable<ReturnType<typeof useReadiness>["facts"]>;
