// The studies on offer: the site's, and those imported into this browser.
import { createStore, del, entries, set } from "idb-keyval";
import { useEffect } from "react";
import * as z from "zod/mini";
import { create } from "zustand";
import { INDEX_FILE, type Listing, listingSchema, MAIN_STUDY } from "../../study/listing.ts";
import { removeFiles } from "../../study/stores/browser.ts";
import { validate } from "../../util/validate.ts";
import { chooseStudy, useView } from "../navigation.ts";

/** A study is noted here before its first file is written, and gets its listing after the last. */
type Entry = { version: 1; listing?: Listing };
const store = createStore("thermoscope-library", "studies");

const useLibrary = create<{ site?: Listing[]; yours: Listing[] }>(() => ({ yours: [] }));

const stored = () => entries<string, Entry>(store).catch(() => []);

async function listYours(): Promise<void> {
  useLibrary.setState({ yours: (await stored()).flatMap(([, { listing }]) => listing ?? []).reverse() });
}

/** A site that lists no studies has only the one that it opens on. */
export function siteListings(): Promise<Listing[]> {
  return fetch(INDEX_FILE, { cache: "no-cache" })
    .then(async (response) => validate(z.array(listingSchema), await response.json()))
    .catch(() => []);
}

export function useListings() {
  useEffect(() => {
    listYours();
    if (!useLibrary.getState().site?.length) siteListings().then((site) => useLibrary.setState({ site }));
  }, []);
  return useLibrary();
}

export async function removeImported(name: string): Promise<void> {
  if (useView.getState().study === name) chooseStudy(MAIN_STUDY);
  await set(name, { version: 1 }, store);
  await listYours();
  await removeFiles(name);
  await del(name, store);
}

/** Runs `fill`, which writes a study's files. Unless it gives a listing, nothing of the study stays. */
export async function keepImported(name: string, fill: () => Promise<Listing | undefined>): Promise<void> {
  const work = async () => {
    await set(name, { version: 1 }, store);
    let listing: Listing | undefined;
    try {
      listing = await fill();
    } finally {
      await (listing ? set(name, { version: 1, listing }, store).then(listYours) : removeImported(name));
    }
  };
  // A page served over plain http has no locks, and so cannot tell what a closed tab left from another's work.
  if (!navigator.locks) return work();
  for (const [other, { listing }] of await stored()) {
    if (listing) continue;
    await navigator.locks.request(other, { ifAvailable: true }, async (lock) => {
      const isDone = (await stored()).some(([key, entry]) => key === other && entry.listing);
      if (lock && !isDone) await removeImported(other);
    });
  }
  await navigator.locks.request(name, work);
}
