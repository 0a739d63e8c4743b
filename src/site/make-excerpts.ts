// Makes the files that `study/excerpts.ts` reads. They belong to a site, so no study has to be written again for them.
import { encodeTraces } from "../study/encode.ts";
import { excerptFile, needsExcerpts } from "../study/excerpts.ts";
import type { Manifest } from "../study/manifest.ts";
import { Study } from "../study/reader.ts";
import type { StudyStore } from "../study/store.ts";
import type { Trace } from "../trace/trace.ts";
import { shortHash } from "../util/hash.ts";
import { utf8 } from "../util/strings.ts";

function encodeExcerpt({ gzip }: StudyStore, { provenance }: Manifest, trace: Trace): Uint8Array {
  const file = encodeTraces(gzip, [trace], (own) => provenance.indexOf(own));
  return Buffer.concat([utf8(shortHash(file)), file]);
}

/** Adds every excerpt to a site's copy of a study. */
export async function writeExcerpts(store: StudyStore): Promise<void> {
  const study = await Study.open(store);
  for (const prompt of study.manifest.prompts.filter(needsExcerpts)) {
    for (const trace of await study.traces(prompt))
      await store.write(excerptFile(prompt, trace.id), encodeExcerpt(store, study.manifest, trace));
  }
}

/** The excerpt at `path`, if the study has such a trace. */
export async function makeExcerpt(store: StudyStore, path: string): Promise<Uint8Array | undefined> {
  const study = await Study.open(store);
  const prompt = study.manifest.prompts.find(({ hash }) => path.includes(hash));
  const trace = prompt && (await study.traces(prompt)).find(({ id }) => excerptFile(prompt, id) === path);
  return trace && encodeExcerpt(store, study.manifest, trace);
}
