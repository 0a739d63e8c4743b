// The offline copy: one cache that holds a whole release and some studies, which `workers/offline.worker.ts` falls back
// on. What it holds is always read from its files, so no record of it can go out of date.
import { queryOptions } from "@tanstack/react-query";
import pMap from "p-map";
import { buildListing, findFrontStudy, INDEX_FILE, isImported, type Listing } from "../../study/listing.ts";
import {
  listStudyFiles,
  MANIFEST_FILE,
  type Manifest,
  openingPrompt,
  parseManifest,
  RATER_FILES,
} from "../../study/manifest.ts";
import { fileUrl } from "../../study/stores/http.ts";
import { queryClient, studyQuery } from "../queries.ts";
import { SITE } from "../run-in-worker.ts";
import { siteListingsQuery } from "../studies/study-catalogue.ts";

/** The worker reads every cache whose name starts so. It spells this out itself, since a classic script imports nothing. */
const CACHE_PREFIX = `thermoscope-offline ${new URL(SITE).pathname} `;
/** Stored last, so it marks a copy that is whole. It lists the release's files. */
const RELEASE_FILE = "release.json";
const MODEL_INDEX_FILE = "models/index.json";
const FETCHED_TOGETHER = 6;

export interface OfflineCopy {
  cache: Cache;
  /** The text of its release file. */
  release: string;
  urls: Set<string>;
  /** Those that it holds whole. */
  studies: Listing[];
}

const studyFolder = (name: string) => `${SITE}studies/${encodeURIComponent(name)}`;
const studyUrls = (name: string, manifest: Manifest) =>
  listStudyFiles(manifest).map(({ path, hash }) => fileUrl(studyFolder(name), path, hash));
/** The few files that Figures draws a study from. The copy has them for all of the site's studies. */
const isForFigures = (url: string) => /\/(overview-[^/]*|study\.json|rankings\.csv|ratings\.csv)$/.test(url);

/** The files that the front page opens with, which the copy has whichever studies it holds. */
async function listFrontUrls(): Promise<string[]> {
  const { name } = findFrontStudy(await queryClient.query(siteListingsQuery));
  const { manifest } = await queryClient.query(studyQuery(name));
  return manifest.prompts.length > 0
    ? studyUrls(name, { ...manifest, prompts: [openingPrompt(manifest)] }).filter(
        (url) => !/\/features-[^/]*$/.test(url),
      )
    : [];
}

/** Whether this version of a study opens with no server. An imported one is in the browser already. */
export function holdsStudy({ urls }: Pick<OfflineCopy, "urls">, name: string, manifest: Manifest): boolean {
  return isImported(name) || studyUrls(name, manifest).every((url) => urls.has(url));
}

const listUrls = ({ urls }: OfflineCopy, name: string) =>
  [...urls].filter((url) => url.startsWith(`${studyFolder(name)}/`));
const listCaches = async () =>
  ((await globalThis.caches?.keys()) ?? []).filter((name) => name.startsWith(CACHE_PREFIX));

async function readCopy(): Promise<OfflineCopy | null> {
  for (const cacheName of (await listCaches()).reverse()) {
    const release = await (await caches.match(RELEASE_FILE, { cacheName }))?.text();
    if (!release) continue;
    const cache = await caches.open(cacheName);
    const urls = new Set((await cache.keys()).map(({ url }) => url));
    const studies: Listing[] = [];
    for (const url of [...urls].filter((url) => url.endsWith(`/${MANIFEST_FILE}`)).sort()) {
      const name = decodeURIComponent(url.split("/").at(-2) ?? "");
      const manifest = parseManifest(await (await cache.match(url))?.json());
      if (holdsStudy({ urls }, name, manifest)) studies.push(buildListing(name, manifest));
    }
    return { cache, release, urls, studies };
  }
  return null;
}

/** Another tab may change the copy, so it is read again on coming back to this one. */
export const copyQuery = queryOptions({
  queryKey: ["offline", "copy"],
  queryFn: readCopy,
  staleTime: 0,
  refetchOnWindowFocus: true,
});

/** The server's list of models, as it was when the copy was made. */
export const matchModelIndex = ({ cache }: OfflineCopy) => cache.match(MODEL_INDEX_FILE);

/** `reload` also tells the worker to pass the request on, whatever it has. */
async function fetchFresh(path: string, optional = false): Promise<Response> {
  const response = await fetch(path, { cache: "reload" }).catch(() => undefined);
  if (response && (response.ok || (optional && response.status === 404))) return response;
  throw new Error(
    `${path}: ${response ? `the server answered HTTP ${response.status}` : "the server could not be reached"}`,
  );
}

export const latestReleaseQuery = queryOptions({
  queryKey: ["offline", "latest release"],
  queryFn: async () => (await fetchFresh(RELEASE_FILE)).text(),
  retry: false,
});

/** One change at a time, across tabs. Views then read the copy again. */
async function changeCopy(change: () => Promise<void>): Promise<void> {
  try {
    await navigator.locks.request(CACHE_PREFIX, change);
  } finally {
    queryClient.invalidateQueries(latestReleaseQuery);
    await queryClient.invalidateQueries(copyQuery);
  }
}

/** The server may have a newer manifest than the page has read. */
const fetchManifest = async (name: string) => (await queryClient.query({ ...studyQuery(name), staleTime: 0 })).manifest;

/** Makes a new copy with the server's release, the study `added`, and the old copy's other studies as they are. */
export function storeCopy(added: string, report: (done: number, total: number) => void): Promise<void> {
  return changeCopy(async () => {
    const old = await readCopy();
    const manifest = await fetchManifest(added);
    // With the server gone, a copy that has it all is as ready as can be.
    const release = await fetchFresh(RELEASE_FILE).catch((error) => {
      if (!old || !holdsStudy(old, added, manifest)) throw error;
    });
    if (!release) return;
    const assets: string[] = await release.clone().json();
    // This page's own files may be of an older release than the server's, and must then be fetched anew.
    if (!assets.some((path) => import.meta.url.endsWith(path)))
      throw new Error("a newer release is out; reload the page first");

    const kept = old?.studies.map(({ name }) => name).filter((name) => name !== added) ?? [];
    const carried = new Set(old ? kept.flatMap((name) => listUrls(old, name)) : []);
    const listed = (await queryClient.query({ ...siteListingsQuery, staleTime: 0 })).map(({ name }) => name);
    const renewed = [...new Set([added, ...listed])].filter((name) => !kept.includes(name) && !isImported(name));
    const files = await pMap(renewed, async (name) =>
      name === added ? studyUrls(name, manifest) : studyUrls(name, await fetchManifest(name)).filter(isForFigures),
    );
    // A kept study is asked too, since the release that stored it may not have known each of these files.
    const raterUrls = [...renewed, ...kept].flatMap((name) =>
      RATER_FILES.map((file) => `${studyFolder(name)}/${file}`),
    );
    const optional = [MODEL_INDEX_FILE, INDEX_FILE, ...raterUrls];
    const paths = [...new Set(["./", ...assets, ...files.flat(), ...(await listFrontUrls()), ...optional, ...carried])];

    const cacheName = CACHE_PREFIX + Date.now();
    const cache = await caches.open(cacheName);
    let done = 0;
    async function store(path: string): Promise<void> {
      const stored = carried.has(path) ? await old?.cache.match(path) : undefined;
      await cache.put(path, stored ?? (await fetchFresh(path, optional.includes(path))));
      report(++done, paths.length);
    }
    try {
      await pMap(paths, store, { concurrency: FETCHED_TOGETHER });
      await navigator.serviceWorker.register("offline.js");
      await navigator.serviceWorker.ready;
      await cache.put(RELEASE_FILE, release);
    } catch (error) {
      await caches.delete(cacheName);
      throw error;
    }
    for (const other of await listCaches()) if (other !== cacheName) await caches.delete(other);
  });
}

export function removeStudy(name: string): Promise<void> {
  return changeCopy(async () => {
    const copy = await readCopy();
    if (!copy) return;
    const front = await listFrontUrls();
    await pMap(listUrls(copy, name), (url) => isForFigures(url) || front.includes(url) || copy.cache.delete(url));
  });
}

export function removeCopy(): Promise<void> {
  return changeCopy(async () => {
    await (await navigator.serviceWorker.getRegistration())?.unregister();
    for (const name of await listCaches()) await caches.delete(name);
  });
}
