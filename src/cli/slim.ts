import { slimStudy } from "../study/copy.ts";
import { createLockedFolder, openStudyFolder } from "../study/stores/node/folder.ts";

export async function slim(folder: string, { out, ids }: { out: string; ids: number }): Promise<void> {
  const study = await openStudyFolder(folder);
  await createLockedFolder(out, (store) => slimStudy(study, store, ids));
  console.log(out);
}
