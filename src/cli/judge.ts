import { type JudgeOptions, judgeStudy } from "../judge/node/judge-study.ts";
import { folderStore, openStudyFolder, withStudyLock } from "../study/stores/node/folder.ts";

export async function judge(folder: string, options: JudgeOptions): Promise<void> {
  // A path that holds no study is refused before a lock is made beside it.
  await openStudyFolder(folder);
  await withStudyLock(folder, async () => judgeStudy(await openStudyFolder(folder), folderStore(folder), options));
}
