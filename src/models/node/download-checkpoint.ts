import { sum } from "d3-array";
import type { ByteProgress } from "../../util/progress.ts";
import { listShards, readConfig, readTokenizer, SMALL_FILES } from "../convert/checkpoint.ts";
import { type HubFile, HubRepo } from "./hub.ts";

/**
 * Fetches a checkpoint into `folder`, going on with any shards that are there. The small files come first, so that a
 * wrong model is refused at once.
 */
export async function downloadCheckpoint(
  id: string,
  folder: string,
  report: (progress: ByteProgress) => void,
  signal?: AbortSignal,
): Promise<void> {
  const repo = new HubRepo(id, signal);
  await repo.downloadOptional("config.json", folder);
  readConfig(folder);
  for (const name of SMALL_FILES.slice(1)) await repo.downloadOptional(name, folder);
  readTokenizer(folder);
  const shards: HubFile[] = [];
  for (const name of listShards(folder)) shards.push(await repo.describe(name));
  const total = sum(shards, ({ size }) => size);
  let before = 0;
  for (const shard of shards) {
    await repo.downloadChecked(shard, folder, (bytes) => report({ stage: "download", done: before + bytes, total }));
    before += shard.size;
  }
}
