import { cpSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { makeExcerpt, writeExcerpts } from "../src/site/make-excerpts.ts";
import { excerptFile, readExcerpt } from "../src/study/excerpts.ts";
import { folderStore, openStudyFolder } from "../src/study/stores/node/folder.ts";
import { StudyWriter } from "../src/study/writer.ts";
import { FIXTURE_STUDY, scratch } from "./support/paths.ts";

test("a prompt with many traces gets an excerpt of each, which reads as the trace does, or is refused", async () => {
  const folder = scratch();
  cpSync(FIXTURE_STUDY, folder, { recursive: true });
  const [store, before] = [folderStore(folder), await openStudyFolder(folder)];
  const writer = new StudyWriter(store, before.manifest);
  const [first] = await before.traces(before.manifest.prompts[0]);
  const other = { ...first, id: "../another 文", provenance: { model: "another" } };
  await writer.add(before.manifest.prompts[0], [other]);
  const [prompt] = (await writer.commit()).prompts;
  const study = await openStudyFolder(folder);
  await expect(readExcerpt(study, prompt, other.id)).rejects.toThrow("no such excerpt");

  await writeExcerpts(store);
  expect(readdirSync(join(folder, "excerpts"))).toHaveLength(4);
  for (const trace of await study.traces(prompt)) expect(await readExcerpt(study, prompt, trace.id)).toEqual([trace]);

  const path = excerptFile(prompt, other.id);
  const bytes = readFileSync(join(folder, path));
  expect(await makeExcerpt(store, path)).toEqual(bytes);
  expect(await makeExcerpt(store, excerptFile(prompt, "gone"))).toBeUndefined();
  bytes[100] ^= 1;
  writeFileSync(join(folder, path), bytes);
  await expect(readExcerpt(study, prompt, other.id)).rejects.toThrow("damaged");
});
