// Blind packets as files for any outside rater, and that rater's ballots read back.
import * as z from "zod/mini";
import { RANKINGS, type Ranking } from "../study/rankings.ts";
import { changeCheck } from "../study/rater-file.ts";
import { quote, withErrorContext } from "../util/errors.ts";
import { parseJsonLine, validate } from "../util/validate.ts";
import { type Packet, type Rater, ranksSchema, unblind } from "./packet.ts";
import { DATA_NOTE, RUBRIC } from "./rubric.ts";

function instructions(labels: string[]): string {
  const shape = `{"packet": "ID", "ranks": {${labels.map((label) => `"${label}": RANK`).join(", ")}}}`;
  return `# How to rank

Each packet holds a prompt and ${labels.length} responses to it. Judge each packet by itself.

${[...RUBRIC, DATA_NOTE].map((line) => `- ${line}`).join("\n")}

Write your ballots to a text file, one line for each packet, with whole ranks from 1 to ${labels.length}:

    ${shape}

Leave out a packet that you cannot rank.
`;
}

/** File contents by name. None of them holds a temperature, a metric or a prompt's id. */
export function packetFiles(packets: Packet[], perFile: number): Map<string, string> {
  const files = new Map([["INSTRUCTIONS.md", instructions(packets[0].labels)]]);
  for (let start = 0; start < packets.length; start += perFile) {
    const batch = packets.slice(start, start + perFile).map(({ id, blind }) => ({ packet: id, ...blind }));
    files.set(`packets-${`${files.size}`.padStart(3, "0")}.json`, `${JSON.stringify(batch, null, 1)}\n`);
  }
  return files;
}

const ballotSchema = z.object({ packet: z.string(), ranks: z.unknown() });

export function readBallots(text: string, packets: Packet[], rater: Rater, existing: Ranking[]): Ranking[] {
  const checkUnchanged = changeCheck(RANKINGS, existing);
  const byId = new Map(packets.map((packet) => [packet.id, packet]));
  const seen = new Map<string, number>();
  return text.split("\n").flatMap((line, i) =>
    withErrorContext(`line ${i + 1}`, () => {
      if (!line.trim()) return [];
      const ballot = validate(ballotSchema, parseJsonLine(line));
      const packet = byId.get(ballot.packet);
      if (!packet) {
        throw new Error(
          `no packet ${quote(ballot.packet)} was made from this study with this --rater, --panel and --seed`,
        );
      }
      if (seen.has(packet.id)) throw new Error(`duplicate of line ${seen.get(packet.id)}`);
      seen.set(packet.id, i + 1);
      const ranks = withErrorContext("ranks", () => validate(ranksSchema(packet), ballot.ranks));
      return unblind(packet, ranks, rater).map(checkUnchanged);
    }),
  );
}
