import { type JudgeOptions, judgeStudy } from "../judge/node/judge-study.ts";
import { folderStore, openStudyFolder, withStudyLock } from "../study/stores/node/folder.ts";

export async function judge(folder: string, options: JudgeOptions): Promise<void> {
  // A path that holds no study is refused before a lock is made in it.
  const study = await openStudyFolder(folder);
  if (options.writePackets) return judgeStudy(study, folderStore(folder), options);
  await withStudyLock(folder, async () => judgeStudy(await openStudyFolder(folder), folderStore(folder), options));
}
