// The studies on offer: the site's, and those imported into this browser.
import { queryOptions, useQuery } from "@tanstack/react-query";
import { createStore, del, entries, set } from "idb-keyval";
import { useMemo } from "react";
import * as z from "zod/mini";
import { INDEX_FILE, type Listing, listingSchema, MAIN_STUDY } from "../../study/listing.ts";
import { removeFiles } from "../../study/stores/browser.ts";
import { httpSource } from "../../study/stores/http.ts";
import { withErrorContext } from "../../util/errors.ts";
import { parseJson, validate } from "../../util/validate.ts";
import { chooseStudy, useView } from "../navigation.ts";
import { queryClient, studyQuery } from "../queries.ts";

/** A study is noted here before its first file is written, and gets its listing after the last. */
type Entry = { version: 1; listing?: Listing };
const store = createStore("thermoscope-library", "studies");

const stored = () => entries<string, Entry>(store);

const importedListingsQuery = queryOptions({
  queryKey: ["imported listings"],
  queryFn: async () => (await stored()).flatMap(([, { listing }]) => listing ?? []).reverse(),
  // Another tab may import one, so each view that lists them reads them again.
  staleTime: 0,
  structuralSharing: true,
});
const listYours = () => queryClient.invalidateQueries(importedListingsQuery);

/** A site that lists no studies has only the one that it opens on. */
export const siteListingsQuery = queryOptions({
  queryKey: ["site listings"],
  async queryFn() {
    const bytes = await httpSource(".").read(INDEX_FILE);
    const parse = () => validate(z.array(listingSchema), parseJson(new TextDecoder().decode(bytes)));
    return bytes ? withErrorContext(INDEX_FILE, parse) : [];
  },
});

/** The site's studies and then this browser's. With an `error` some are missing, which the view must say. */
export function useListings() {
  const site = useQuery(siteListingsQuery);
  const yours = useQuery(importedListingsQuery);
  const listings = useMemo(() => [...(site.data ?? []), ...(yours.data ?? [])], [site.data, yours.data]);
  return { listings, isPending: site.isPending || yours.isPending, error: site.error ?? yours.error };
}

export async function removeImported(name: string): Promise<void> {
  if (useView.getState().study === name) chooseStudy(MAIN_STUDY);
  await set(name, { version: 1 }, store);
  await listYours();
  await removeFiles(name);
  await del(name, store);
  queryClient.removeQueries({ queryKey: studyQuery(name).queryKey });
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
