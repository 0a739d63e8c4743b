// The study that `capture` or `score` writes into, which an earlier run may have begun.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { MANIFEST_FILE, type Manifest } from "../study/manifest.ts";
import { Study } from "../study/reader.ts";
import { createFolder, folderStore, isVacant } from "../study/stores/node/folder.ts";
import { StudyWriter } from "../study/writer.ts";
import type { Vocabulary } from "../trace/text.ts";
import { clearJournal, replayJournal } from "./journal.ts";
import { removeLeftovers } from "./resume.ts";

/** Refuses a folder that holds something else. Call it before a model is downloaded. */
export function checkOut(out: string): void {
  if (!isVacant(out) && !existsSync(join(out, MANIFEST_FILE)))
    throw new Error(`${out}: it is not empty and not a study; choose another --out`);
}

/** All that earlier runs saved, if there were any. */
export async function openExisting(out: string): Promise<Study | undefined> {
  return isVacant(out) ? undefined : replayJournal(out, await Study.open(folderStore(out)));
}

interface Opening {
  /** What is kept of an existing study. */
  kept?: Manifest;
  /** What a new study starts with. */
  start: Partial<Manifest>;
  /** The ids of the prompts. */
  order: string[];
  /** Absent where no trace is to be added. */
  vocabulary?: Vocabulary;
}

/** Makes the study, or tidies the existing one. */
export async function openWriter(out: string, { kept, start, order, vocabulary }: Opening) {
  async function commitWithNames(writer: StudyWriter): Promise<Manifest> {
    // Even an existing study needs them, since a slimmed one names fewer tokens than new traces do.
    if (vocabulary) await writer.setVocabulary(vocabulary);
    return writer.commit();
  }
  const manifest = kept ?? (await createFolder(out, (store) => commitWithNames(new StudyWriter(store, start))));
  const writer = new StudyWriter(folderStore(out), manifest, order);
  if (kept) {
    await commitWithNames(writer);
    await clearJournal(out);
    await removeLeftovers(out, manifest);
  }
  return { writer, manifest };
}
