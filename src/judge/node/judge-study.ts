import { type PromptEntry, RANKINGS_FILE } from "../../study/manifest.ts";
import { RANKINGS, type Ranking, readRankings, studyRankings } from "../../study/rankings.ts";
import { mergeRows, writeRows } from "../../study/rater-file.ts";
import type { Study } from "../../study/reader.ts";
import type { StudyStore } from "../../study/store.ts";
import { createFolder } from "../../study/stores/node/folder.ts";
import { loadSummaries } from "../../study/summaries.ts";
import { plural } from "../../util/format.ts";
import { readTextFile } from "../../util/node/read-text-file.ts";
import { utf8 } from "../../util/strings.ts";
import { buildPacket, type Packet, type Rater } from "../packet.ts";
import { packetFiles, readBallots } from "../packet-files.ts";
import type { AskOptions } from "./ask-model.ts";

export interface JudgeOptions extends AskOptions {
  model?: string;
  writePackets?: string;
  perFile: number;
  readBallots?: string[];
  rater?: string;
  panel: string;
  seed: number;
  limit?: number;
}

/** The packets of the `prompts` that are not yet `ranked`. */
async function buildPackets(study: Study, rater: Rater, prompts: PromptEntry[], ranked = new Set<string>()) {
  const packets: Packet[] = [];
  const unranked = prompts.filter(({ id }) => !ranked.has(id));
  for (const prompt of unranked) {
    const traces = await study.traces(prompt, { ids: true, tail: true });
    const packet = buildPacket(prompt, traces, study.manifest.temperatures, rater);
    // Only the texts are needed from here on, and a whole study's logits would fill the memory.
    if (packet) packets.push({ ...packet, traces: packet.traces.map((trace) => ({ ...trace, steps: [] })) });
  }
  if (packets.length === 0 && unranked.length === prompts.length)
    throw new Error(`${study.source.name}: no prompt has two or more traces, one at each temperature`);
  return packets;
}

/** Adds ballots to a study from files or from a model, or writes packets for an outside rater. */
export async function judgeStudy(study: Study, store: StudyStore, options: JudgeOptions): Promise<void> {
  const { model, panel, seed, writePackets, readBallots: ballotFiles } = options;
  const rater = { panel, seed, rater: options.rater ?? model ?? "" };
  const { prompts } = study.manifest;
  const summaries = await loadSummaries(study);
  let rankings = await studyRankings(study, summaries);
  let writing = Promise.resolve();
  const save = (added: Ranking[]) => {
    rankings = [...rankings, ...added];
    writing = writing.then(() => writeRows(RANKINGS, store, rankings));
    return writing;
  };

  if (ballotFiles) {
    const isCsv = (path: string) => /\.[ct]sv$/i.test(path);
    const packets = ballotFiles.every(isCsv) ? [] : await buildPackets(study, rater, prompts);
    let merged = rankings;
    for (const path of ballotFiles) {
      const rows = await readTextFile(path, (text) =>
        isCsv(path) ? readRankings(text, summaries, merged) : readBallots(text, packets, rater, merged),
      );
      merged = mergeRows(RANKINGS, merged, rows);
    }
    const added = merged.slice(rankings.length);
    await save(added);
    return console.log(`Added ${plural(added.length, "row")} to ${RANKINGS_FILE}.`);
  }

  const own = rankings.filter((row) => row.panel === panel && row.rater === rater.rater);
  const ranked = new Set(own.map((row) => row.prompt_id));
  const packets = await buildPackets(study, rater, prompts.slice(0, options.limit), ranked);
  if (packets.length === 0) return console.log(`${rater.rater} has ranked every prompt.`);
  if (model) return (await import("./ask-model.ts")).askModel(packets, rater, model, options, save);
  if (!writePackets) return;
  await createFolder(writePackets, async (folder) => {
    for (const [name, text] of packetFiles(packets, options.perFile)) await folder.write(name, utf8(text));
  });
  console.log(`Wrote ${plural(packets.length, "packet")} to ${writePackets}.`);
  console.error(
    `Read the ballots back with --rater ${JSON.stringify(rater.rater)} --panel ${JSON.stringify(panel)} --seed ${seed} --read-ballots FILE`,
  );
}
