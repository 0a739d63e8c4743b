import { slimStudy } from "../study/slim.ts";
import { createFolder, openStudy, withLock } from "../study/stores/node/folder.ts";

export async function slim(folder: string, { out, ids }: { out: string; ids: number }): Promise<void> {
  const study = await openStudy(folder);
  await withLock(out, () => createFolder(out, (store) => slimStudy(study, store, ids)));
  console.log(out);
}
