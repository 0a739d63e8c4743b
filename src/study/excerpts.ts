// A prompt's traces share one file, and an embed shows only one of them. So a site also offers each in a file of its own.
import type { Trace } from "../trace/trace.ts";
import { shortHash } from "../util/hash.ts";
import { decodeTraces } from "./decode.ts";
import { EXCERPTS_FOLDER, type PromptEntry } from "./manifest.ts";
import type { Study } from "./reader.ts";

/** Up to this many, the prompt's own file is small enough. */
const FEW_TRACES = 3;
const HASH_DIGITS = 16;

export const needsExcerpts = (prompt: PromptEntry) => prompt.traces > FEW_TRACES;

/** It is named after the file that it is taken from, so it cannot go stale. */
export const excerptFile = ({ hash }: PromptEntry, trace: string) => `${EXCERPTS_FOLDER}/${hash}-${shortHash(trace)}`;

/**
 * An excerpt is a file of traces that holds one, after its own hash, which no manifest lists. Throws where the study
 * lies in a place that has none, such as a folder that was copied to a host as it is.
 */
export async function readExcerpt({ source, manifest }: Study, prompt: PromptEntry, trace: string): Promise<Trace[]> {
  const bytes = await source.read(excerptFile(prompt, trace), prompt.hash);
  if (!bytes) throw new Error("there is no such excerpt");
  const [hash, file] = [bytes.subarray(0, HASH_DIGITS), bytes.subarray(HASH_DIGITS)];
  if (new TextDecoder().decode(hash) !== shortHash(file)) throw new Error("the excerpt is damaged");
  return decodeTraces(file, { ...prompt, traces: 1 }, manifest.provenance);
}
