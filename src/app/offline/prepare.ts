import { create } from "zustand";
import type { ModelIndex } from "../../models/card.ts";
import { errorMessage } from "../../util/errors.ts";
import { fetchModelIndex } from "../live/model/catalogue.ts";
import { live } from "../live/use-live.ts";
import { useView } from "../navigation.ts";
import { storeCopy } from "./copy.ts";

/** How the last "Prepare for offline" is going, or went. */
export interface Preparing {
  stage?: "model" | "files";
  done?: number;
  total?: number;
  /** The model that ran a token, if one did. */
  ran?: { choice: string | undefined };
  error?: string;
}

export const usePreparing = create<Preparing>(() => ({}));

/** A site without models is whole without one, unless the link chooses one. */
export const needsModel = ({ cards, prepares }: ModelIndex, choice: string | undefined) =>
  prepares || cards.length > 0 || choice !== undefined;

/** Stores the chosen model, the app and the open study. */
export async function prepareOffline(): Promise<void> {
  const { study, model } = useView.getState();
  usePreparing.setState({ stage: "model" }, true);
  try {
    if (!navigator.serviceWorker) throw new Error("this needs https or localhost, and a window that is not private");
    const hasModel = needsModel(await fetchModelIndex(), model);
    // The model comes first, so that the stored list of models names it.
    if (hasModel) await live.tryModel(prepareOffline);
    usePreparing.setState({ stage: "files" });
    await storeCopy(study, (done, total) => usePreparing.setState({ done, total }));
    await navigator.storage.persist();
    usePreparing.setState(hasModel ? { ran: { choice: model } } : {}, true);
  } catch (error) {
    usePreparing.setState({ error: errorMessage(error) }, true);
  }
}
