import { readFileSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import { buildListing, INDEX_FILE, isImported, type Listing, MAIN_STUDY } from "../study/listing.ts";
import { openStudyFolder } from "../study/stores/node/folder.ts";
import { unusedName } from "../util/strings.ts";
import { ROOT } from "./app-build.ts";

export const BUNDLED_STUDY = join(ROOT, "public", "studies", MAIN_STUDY);
const FRONT_STUDY = join(ROOT, "public", "studies", "sweep-1-7b");

/** A site's studies: their folders by name, with `main` first. */
export type SiteStudies = Map<string, string>;

/** The first of `folders` is the site's main study, and the others go by their own names. None means the bundled ones. */
export function siteStudies(folders: string[]): SiteStudies {
  if (folders.length === 0) {
    const bundled: Listing[] = JSON.parse(readFileSync(join(ROOT, "public", INDEX_FILE), "utf8"));
    return new Map(bundled.map(({ name }) => [name, join(ROOT, "public", "studies", name)]));
  }
  const studies: SiteStudies = new Map([[MAIN_STUDY, folders[0]]]);
  for (const folder of folders.slice(1)) {
    const plain = basename(resolve(folder))
      .toLowerCase()
      .replace(/[^a-z\d-]+/g, "-");
    const wanted = isImported(plain) || !/^[a-z\d]/.test(plain) ? "study" : plain;
    const name = unusedName(wanted, (other) => studies.has(other));
    studies.set(name, folder);
  }
  return studies;
}

/** The text of the site's `studies/index.json`. It fails where a folder holds no study. */
export async function studyIndex(studies: SiteStudies): Promise<string> {
  const listings: Listing[] = [];
  const isBundled = studies.get(MAIN_STUDY) === BUNDLED_STUDY;
  for (const [name, folder] of studies) {
    const listing = buildListing(name, (await openStudyFolder(folder)).manifest);
    listings.push(isBundled && folder === FRONT_STUDY ? { ...listing, front: true } : listing);
  }
  return `${JSON.stringify(listings)}\n`;
}
