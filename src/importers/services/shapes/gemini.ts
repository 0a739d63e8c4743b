// Gemini's `generateContent`. Its REST API writes camel case, and its Python libraries write snake case.
import { asNumber, asObject, asString, isObject, type Json, requireList } from "../../../util/json.ts";
import { readLogit } from "../../trace-jsonl/values.ts";
import { zipPositions } from "../entries.ts";
import type { Entry, Position, Service, Shape } from "../reply.ts";
import { snakeCase } from "../settings.ts";

/** Its top-k cannot be switched off. */
const GEMINI: Service = { name: "Gemini", defaultCuts: "unknown" };
/** Protocol buffers may write a reason as its number. */
const FINISHES: Json = { STOP: "stop", 1: "stop", MAX_TOKENS: "length", 2: "length" };

const field = (json: unknown, camel: string) => asObject(json)[camel] ?? asObject(json)[snakeCase(camel)];

/** Protocol buffers leave out an empty text and a value of 0. */
function readCandidate(json: unknown): Entry {
  if (!isObject(json)) throw new Error("a token is not an object");
  const value = readLogit(field(json, "logProbability") ?? 0, "logProbability");
  // They may also write 0 for every id that the service left out.
  return { id: asNumber(field(json, "tokenId")) || undefined, text: asString(json.token) ?? "", value };
}

function readPositions(result: unknown): Position[] {
  const [chosenCandidates, topCandidates] = ["chosenCandidates", "topCandidates"].map((name) => field(result, name));
  return zipPositions({ chosenCandidates, topCandidates }, ([drawn, top]) => ({
    drawn: readCandidate(drawn),
    top: requireList(asObject(top).candidates, "candidates").map(readCandidate),
  }));
}

const isCandidate = (json: unknown) =>
  field(json, "logprobsResult") || field(json, "finishReason") || field(field(json, "content"), "parts");

export const geminiShape: Shape = {
  matches: ({ candidates }) => Array.isArray(candidates) && candidates.some(isCandidate),
  lift: (part, text) =>
    field(field(part, "logprobsResult"), "chosenCandidates")
      ? {
          candidates: [
            { finishReason: field(part, "finishReason") ?? "unknown", content: { parts: [{ text }] }, ...part },
          ],
        }
      : undefined,
  continues: (body) => requireList(body.candidates, "candidates").some((own) => !field(own, "finishReason")),
  read: (body) =>
    requireList(body.candidates, "candidates").map((candidate, _, all) => {
      const parts = requireList(field(field(candidate, "content"), "parts"), "parts").map(asObject);
      const finish = field(candidate, "finishReason");
      return {
        service: GEMINI,
        positions: readPositions(field(candidate, "logprobsResult")),
        text: parts.map(({ text, thought }) => (!thought && asString(text)) || "").join("") || undefined,
        finish: asString(FINISHES[`${finish}`]) ?? asString(finish)?.toLowerCase(),
        model: asString(field(body, "modelVersion")),
        written: all.length === 1 ? asNumber(field(field(body, "usageMetadata"), "candidatesTokenCount")) : undefined,
      };
    }),
};
