import { slimStudy } from "../study/slim.ts";
import { createFolder, openStudyFolder, withStudyLock } from "../study/stores/node/folder.ts";

export async function slim(folder: string, { out, ids }: { out: string; ids: number }): Promise<void> {
  const study = await openStudyFolder(folder);
  await withStudyLock(out, () => createFolder(out, (store) => slimStudy(study, store, ids)));
  console.log(out);
}
