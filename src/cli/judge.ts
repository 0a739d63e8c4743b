import { rollups } from "d3-array";
import pMap from "p-map";
import { buildPacket, type Packet, type Rater, unblind } from "../judge/packet.ts";
import { packetFiles, readBallots } from "../judge/packet-files.ts";
import { RANKINGS_FILE } from "../study/manifest.ts";
import { newRankings, type Ranking, rankingsCsv, readRankings, studyRankings } from "../study/rankings.ts";
import type { Study } from "../study/reader.ts";
import { createFolder, folderStore, openStudyFolder, withStudyLock } from "../study/stores/node/folder.ts";
import { plural } from "../util/format.ts";
import { keyFrom } from "../util/node/api-key.ts";
import { progressBar } from "../util/node/progress-bar.ts";
import { readTextFile } from "../util/node/read-text-file.ts";
import { utf8 } from "../util/strings.ts";

export interface JudgeOptions {
  model?: string;
  url?: string;
  keyEnv?: string;
  concurrency: number;
  retries: number;
  writePackets?: string;
  perFile: number;
  readBallots?: string[];
  rater?: string;
  panel: string;
  seed: number;
  limit?: number;
}

/** After this many missing ballots and no good one, the fault lies in the set-up. Gemini answers a wrong key with a 400. */
const PATIENCE = 10;

type Save = (added: Ranking[]) => Promise<void>;

async function buildPackets(study: Study, rater: Rater, limit?: number): Promise<Packet[]> {
  const { prompts, temperatures } = study.manifest;
  const packets: Packet[] = [];
  for (const prompt of prompts.slice(0, limit)) {
    // Only the texts are needed, and a whole study's logits would fill the memory.
    const traces = (await study.traces(prompt)).map((trace) => ({ ...trace, steps: [] }));
    const packet = buildPacket(prompt, traces, temperatures, rater);
    if (packet) packets.push(packet);
  }
  if (packets.length === 0)
    throw new Error(`${study.source.name}: no prompt has two or more traces, one at each temperature`);
  return packets;
}

async function askModel(packets: Packet[], rater: Rater, model: string, options: JudgeOptions, save: Save) {
  const { url, retries, concurrency } = options;
  // OpenAI's key goes to another endpoint only if it is named.
  const key = keyFrom(options.keyEnv ?? (url ? undefined : "OPENAI_API_KEY"));
  const ask = (await import("../judge/llm-judge.ts")).llmJudge({ model, url, key, retries });
  const missing: string[] = [];
  let [cast, fatal]: [number, unknown] = [0, undefined];
  const bar = progressBar("Judging {bar} {value}/{total} prompts");
  bar.start(packets.length, 0);
  // After a fatal error no request starts, but those under way are paid for, and their ballots are kept.
  const judgeOne = async (packet: Packet) => {
    if (fatal || (cast === 0 && missing.length >= PATIENCE)) return;
    const verdict = await ask(packet);
    if ("missing" in verdict) missing.push(verdict.missing);
    else await save(unblind(packet, verdict.ranks, rater)).then(() => cast++);
    bar.increment();
  };
  const guarded = (packet: Packet) =>
    judgeOne(packet).catch((error) => {
      fatal ??= error;
    });
  await pMap(packets, guarded, { concurrency });
  bar.stop();

  console.log(`${plural(cast, "ballot")} cast, ${missing.length} missing.`);
  for (const [reason, n] of rollups(missing, (same) => same.length, String)) console.log(`  ${n} × ${reason}`);
  if (fatal) throw fatal;
  if (cast === 0) throw new Error(`${model} gave no ballot: ${missing[0]}`);
}

export async function judge(folder: string, options: JudgeOptions): Promise<void> {
  const { model, panel, seed, writePackets, readBallots: ballotFiles } = options;
  const rater = { panel, seed, rater: options.rater ?? model ?? "" };
  await openStudyFolder(folder);
  await withStudyLock(folder, async () => {
    const study = await openStudyFolder(folder);
    const summaries = await study.summaries();
    let rankings = await studyRankings(study, summaries);
    let writing = Promise.resolve();
    const save: Save = (added) => {
      rankings = [...rankings, ...added];
      writing = writing.then(() => folderStore(folder).write(RANKINGS_FILE, utf8(rankingsCsv(rankings))));
      return writing;
    };

    if (ballotFiles) {
      const isCsv = (path: string) => /\.[ct]sv$/i.test(path);
      const packets = ballotFiles.every(isCsv) ? [] : await buildPackets(study, rater);
      let merged = rankings;
      for (const path of ballotFiles) {
        const rows = await readTextFile(path, (text) =>
          isCsv(path) ? readRankings(text, summaries, merged) : readBallots(text, packets, rater, merged),
        );
        merged = [...merged, ...newRankings(merged, rows)];
      }
      const added = merged.slice(rankings.length);
      await save(added);
      return console.log(`Added ${plural(added.length, "row")} to ${RANKINGS_FILE}.`);
    }

    const own = rankings.filter((row) => row.panel === panel && row.rater === rater.rater);
    const ranked = new Set(own.map((row) => row.prompt_id));
    const packets = (await buildPackets(study, rater, options.limit)).filter(({ promptId }) => !ranked.has(promptId));
    if (packets.length === 0) return console.log(`${rater.rater} has ranked every prompt.`);
    if (model) return askModel(packets, rater, model, options, save);
    if (!writePackets) return;
    await createFolder(writePackets, async (store) => {
      for (const [name, text] of packetFiles(packets, options.perFile)) await store.write(name, utf8(text));
    });
    console.log(`Wrote ${plural(packets.length, "packet")} to ${writePackets}.`);
    console.error(
      `Read the ballots back with --rater ${JSON.stringify(rater.rater)} --panel ${JSON.stringify(panel)} --seed ${seed} --read-ballots FILE`,
    );
  });
}
