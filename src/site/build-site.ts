import { readdirSync, statSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import type { ModelIndex } from "../models/card.ts";
import { type PreparedModel, prepareModel } from "../models/node/prepare.ts";
import { copyStudy } from "../study/copy.ts";
import { INDEX_FILE } from "../study/listing.ts";
import type { StudyStore } from "../study/store.ts";
import { createLockedFolder, folderStore } from "../study/stores/node/folder.ts";
import { withByteProgress } from "../util/node/progress-bar.ts";
import { utf8 } from "../util/strings.ts";
import { builtApp } from "./app-build.ts";
import { writeExcerpts } from "./make-excerpts.ts";
import { siteStudies, studyIndex } from "./site-studies.ts";
import { fitPreview } from "./social-preview.ts";

const GITHUB_PAGES_BYTES = 1e9;

const listFiles = (folder: string) =>
  readdirSync(folder, { recursive: true, encoding: "utf8" }).filter((path) => statSync(join(folder, path)).isFile());

/** What to know before publishing the site in `folder`, if anything. */
export function noteSiteSize(folder: string): string | undefined {
  const bytes = listFiles(folder).reduce((sum, path) => sum + statSync(join(folder, path)).size, 0);
  if (bytes <= GITHUB_PAGES_BYTES) return;
  return `The site takes ${(bytes / 1e9).toFixed(2)} GB, and GitHub Pages holds 1 GB. To publish it there, leave out a model or slim its studies.`;
}

/** Writes the app, the studies in `folders` and the models of those `names` as a static site, for the address `url`. */
export async function buildSite(out: string, folders: string[], names: string[], url?: URL): Promise<void> {
  const studies = siteStudies(folders);
  const index = await studyIndex(studies);
  await createLockedFolder(out, async (site) => {
    const copy = async (from: string, to: string) => site.write(to, await readFile(from));
    for (const [name, folder] of studies) {
      const inside = (path: string) => `studies/${name}/${path}`;
      const store: StudyStore = {
        ...site,
        read: (path) => site.read(inside(path)),
        write: (path, bytes) => site.write(inside(path), bytes),
        remove: (path) => site.remove(inside(path)),
      };
      await copyStudy(folderStore(folder), store);
      await writeExcerpts(store);
    }
    await site.write(INDEX_FILE, utf8(index));

    const models: PreparedModel[] = [];
    for (const name of new Set(names))
      models.push(await withByteProgress((report) => prepareModel(name, undefined, report)));
    for (const { path, card } of models) {
      for (const file of Object.keys(card.files)) await copy(join(path, file), `models/${card.folder}/${file}`);
    }
    const modelIndex: ModelIndex = { cards: models.map(({ card }) => card), prepares: false };
    await site.write("models/index.json", utf8(JSON.stringify(modelIndex)));

    const app = await builtApp();
    for (const path of listFiles(app)) await copy(join(app, path), path);
    const page = await readFile(join(app, "index.html"), "utf8");
    await site.write("index.html", utf8(fitPreview(page, folders.length === 0, url)));
    // Without this, GitHub Pages would leave out files whose names start with an underscore.
    await site.write(".nojekyll", new Uint8Array(0));
  });
}
