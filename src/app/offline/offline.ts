// "Prepare for offline". It stores one whole release, which `workers/offline.worker.ts` falls back on.
import pMap from "p-map";
import { create } from "zustand";
import { INDEX_FILE } from "../../study/listing.ts";
import { listStudyFiles, RANKINGS_FILE } from "../../study/manifest.ts";
import { fileUrl } from "../../study/stores/http.ts";
import { errorMessage } from "../../util/errors.ts";
import { modelIndex, parseExport } from "../live/model/catalogue.ts";
import { live } from "../live/use-live.ts";
import { useView } from "../navigation.ts";
import { fetchOpenStudy, queryClient, studyName, studyQuery } from "../queries.ts";
import { siteListingsQuery } from "../studies/study-catalogue.ts";

/** The worker reads every cache whose name starts so. It spells this out itself, since a classic script imports nothing. */
const CACHE_PREFIX = `thermoscope-offline ${new URL(".", document.baseURI).pathname} `;
/** Stored last, so it marks a copy that is whole. It lists the release's files. */
const RELEASE_FILE = "release.json";
const FETCHED_TOGETHER = 6;

interface OfflineState {
  stage?: "files" | "model" | "ready" | "outdated";
  done?: number;
  total?: number;
  /** Whether the copy that was just made includes a model that ran. */
  ran?: boolean;
  error?: string;
}

export const useOffline = create<OfflineState>(() => ({}));

const copies = async () => ((await globalThis.caches?.keys()) ?? []).filter((name) => name.startsWith(CACHE_PREFIX));

/** `reload` also tells the worker to pass the request on, whatever it has. */
async function fetchFresh(path: string, optional = false): Promise<Response> {
  const response = await fetch(path, { cache: "reload" }).catch(() => undefined);
  if (response && (response.ok || (optional && response.status === 404))) return response;
  throw new Error(
    `${path}: ${response ? `the server answered HTTP ${response.status}` : "the server could not be reached"}`,
  );
}

/** All of the open study, and of the site's others what Figures draws. */
async function studyFiles() {
  const open = await fetchOpenStudy();
  const names = (await queryClient.query(siteListingsQuery))
    .map(({ name }) => name)
    .filter((name) => name !== studyName(open));
  const studies = [open, ...(await Promise.all(names.map((name) => queryClient.query(studyQuery(name)))))];
  const files = studies.flatMap((study) => {
    const { url } = study.source;
    const wanted = listStudyFiles(study.manifest).filter(
      ({ path }) => study === open || /^(overview-|study\.json)/.test(path),
    );
    return url ? wanted.map(({ path, hash }) => fileUrl(url, path, hash)) : [];
  });
  return { files, rankings: studies.flatMap(({ source: { url } }) => (url ? `${url}/${RANKINGS_FILE}` : [])) };
}

async function holdsAll(paths: string[]): Promise<boolean> {
  for (const cacheName of await copies()) {
    if ((await Promise.all(paths.map((path) => caches.match(path, { cacheName })))).every(Boolean)) return true;
  }
  return false;
}

async function storeFiles(): Promise<void> {
  const { files, rankings } = await studyFiles();
  // With the server gone, a copy that has it all is as ready as can be.
  const release = await fetchFresh(RELEASE_FILE).catch(async (error) => {
    if (!(await holdsAll([RELEASE_FILE, ...files]))) throw error;
  });
  if (!release) return;
  const assets: string[] = await release.clone().json();
  // This page's own files may be of an older release than the server's, and must then be fetched anew.
  if (!assets.some((path) => import.meta.url.endsWith(path)))
    throw new Error("a newer release is out; reload the page first");
  const optional = ["models/index.json", INDEX_FILE, ...rankings];

  const name = CACHE_PREFIX + Date.now();
  const cache = await caches.open(name);
  const paths = ["./", ...assets, ...files, ...optional];
  let done = 0;
  try {
    const store = async (path: string) => {
      await cache.put(path, await fetchFresh(path, optional.includes(path)));
      useOffline.setState({ stage: "files", done: ++done, total: paths.length });
    };
    await pMap(paths, store, { concurrency: FETCHED_TOGETHER });
    await cache.put(RELEASE_FILE, release);
  } catch (error) {
    await caches.delete(name);
    throw error;
  }
  for (const other of await copies()) if (other !== name) await caches.delete(other);
}

export async function prepareOffline(): Promise<void> {
  useOffline.setState({ stage: "model" }, true);
  try {
    if (!navigator.serviceWorker) throw new Error("this needs https or localhost, and a window that is not private");
    const { cards, prepares } = await modelIndex();
    const hasModel = prepares || cards.length > 0 || parseExport(useView.getState().model) !== undefined;
    // The model comes first, so that the stored list of models names it.
    if (hasModel) await live.tryModel(prepareOffline);
    await storeFiles();
    await navigator.serviceWorker.register("offline.js");
    await navigator.serviceWorker.ready;
    await navigator.storage.persist();
    useOffline.setState({ stage: "ready", ran: hasModel }, true);
  } catch (error) {
    useOffline.setState({ error: errorMessage(error) }, true);
    await checkOffline();
  }
}

/** Finds out whether there is a copy, and whether the server has a newer release. */
export async function checkOffline(): Promise<void> {
  if (useOffline.getState().stage) return;
  for (const cacheName of await copies()) {
    const stored = await (await caches.match(RELEASE_FILE, { cacheName }))?.text();
    if (!stored) continue;
    const latest = await fetchFresh(RELEASE_FILE).then(
      (response) => response.text(),
      () => stored,
    );
    useOffline.setState({ stage: latest === stored ? "ready" : "outdated" });
  }
}

export async function removeOffline(): Promise<void> {
  await (await navigator.serviceWorker.getRegistration())?.unregister();
  for (const name of await copies()) await caches.delete(name);
  useOffline.setState({}, true);
}
