// What a capture has saved since its last commit, a line for each save. Only the next capture reads it, after a kill.
import { existsSync } from "node:fs";
import { appendFile, readFile, rm } from "node:fs/promises";
import { join } from "node:path";
import { JOURNAL_FILE, type Manifest, parseManifest, tracesFile } from "../study/manifest.ts";
import { Study } from "../study/reader.ts";
import { withErrorContext } from "../util/errors.ts";

/** The prompts that have new files, the provenances that those point into, and the new failures. */
type Save = Pick<Manifest, "provenance" | "prompts" | "failed">;

export function appendToJournal(folder: string, save: Save): Promise<void> {
  const path = join(folder, JOURNAL_FILE);
  return withErrorContext(path, () => appendFile(path, `${JSON.stringify(save)}\n`, { flush: true }));
}

export const clearJournal = (folder: string) => rm(join(folder, JOURNAL_FILE), { force: true });

async function readSaves(path: string, manifest: Manifest): Promise<Save[]> {
  return (await readFile(path, "utf8")).split("\n").flatMap((line) => {
    try {
      return parseManifest({ ...manifest, ...JSON.parse(line) });
    } catch {
      // A kill cut the line short, so its traces are captured again.
      return [];
    }
  });
}

/** The study in `folder` as it would be had its last capture committed all that it saved. */
export async function replayJournal(folder: string, study: Study): Promise<Study> {
  const path = join(folder, JOURNAL_FILE);
  if (!existsSync(path)) return study;
  const { manifest } = study;
  const prompts = new Map(manifest.prompts.map((prompt) => [prompt.id, prompt]));
  const failures = new Map(manifest.failed?.map((failure) => [failure.trace, failure]));
  let { provenance } = manifest;
  for (const save of await readSaves(path, manifest)) {
    for (const failure of save.failed ?? []) failures.set(failure.trace, failure);
    if (save.provenance.length > provenance.length) provenance = save.provenance;
    for (const prompt of save.prompts) {
      // A commit may have come after the line, and a release that keeps no journal deletes the files that one names.
      const isNewer = prompt.traces > (prompts.get(prompt.id)?.traces ?? 0);
      if (isNewer && existsSync(join(folder, tracesFile(prompt.hash)))) prompts.set(prompt.id, prompt);
    }
  }
  const replayed = { provenance, prompts: [...prompts.values()], failed: [...failures.values()] };
  return new Study(study.source, { ...manifest, ...replayed, features: undefined, conditions: undefined });
}
