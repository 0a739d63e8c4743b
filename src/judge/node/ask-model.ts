import { rollups } from "d3-array";
import pMap from "p-map";
import type { Ranking } from "../../study/rankings.ts";
import { plural } from "../../util/format.ts";
import { keyFrom } from "../../util/node/api-key.ts";
import { progressBar } from "../../util/node/progress-bar.ts";
import { type Packet, type Rater, unblind } from "../packet.ts";
import { llmJudge } from "./llm-judge.ts";

export interface AskOptions {
  url?: string;
  keyEnv?: string;
  concurrency: number;
  retries: number;
}

/** After this many missing ballots and no good one, the fault lies in the set-up. Gemini answers a wrong key with a 400. */
const MOST_MISSING_AT_START = 10;

/** Has a model rank the packets, a few at a time, and saves each ballot as it comes. */
export async function askModel(
  packets: Packet[],
  rater: Rater,
  model: string,
  options: AskOptions,
  save: (ballot: Ranking[]) => Promise<void>,
) {
  const { url, retries, concurrency } = options;
  // OpenAI's key goes to another endpoint only if it is named.
  const key = keyFrom(options.keyEnv ?? (url ? undefined : "OPENAI_API_KEY"));
  const ask = llmJudge({ model, url, key, retries });
  const missing: string[] = [];
  let [cast, fatal]: [number, unknown] = [0, undefined];
  const bar = progressBar("Judging {bar} {value}/{total} prompts");
  bar.start(packets.length, 0);
  // After a fatal error no request starts, but those under way are paid for, and their ballots are kept.
  const judgeOne = async (packet: Packet) => {
    if (fatal || (cast === 0 && missing.length >= MOST_MISSING_AT_START)) return;
    const verdict = await ask(packet);
    if ("missing" in verdict) missing.push(verdict.missing);
    else await save(unblind(packet, verdict.ranks, rater)).then(() => cast++);
    bar.increment();
  };
  await pMap(packets, (packet) => judgeOne(packet).catch((error) => (fatal ??= error)), { concurrency });
  bar.stop();

  console.log(`${plural(cast, "ballot")} cast, ${missing.length} missing.`);
  for (const [reason, n] of rollups(missing, (same) => same.length, String)) console.log(`  ${n} × ${reason}`);
  if (fatal) throw fatal;
  if (cast === 0) throw new Error(`${model} gave no ballot: ${missing[0]}`);
}
