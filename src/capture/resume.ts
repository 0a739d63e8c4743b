import { readdir, rm } from "node:fs/promises";
import { join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { rollup } from "d3-array";
import { checkLimit } from "../importers/collector.ts";
import { type Manifest, TRACES_FOLDER } from "../study/manifest.ts";
import type { Study } from "../study/reader.ts";
import { roundFloat32 } from "../trace/condition.ts";
import { framingId, framingName } from "../trace/framing.ts";
import type { Provenance } from "../trace/provenance.ts";
import type { Prompt } from "../trace/trace.ts";
import { errorMessage, quote } from "../util/errors.ts";
import { PARTIAL } from "../util/node/atomic-files.ts";
import type { PlannedJob } from "./source.ts";

/** A trace that is wanted, whether it is to be drawn or scored. */
type Wanted = Pick<PlannedJob, "prompt" | "contextText">;

const countByPrompt = (jobs: Wanted[]) =>
  rollup(
    jobs,
    (own) => own.length,
    ({ prompt }) => prompt.id,
  );

function refuse(difference: string): never {
  throw new Error(`it was captured with other settings (${difference}); repeat them, or choose another --out`);
}

/** Refuses to add traces to a study that was made in another way. Samplers and samples may be added, since each trace names its own. */
export function checkSameSettings(
  manifest: Manifest,
  provenance: Provenance,
  temperatures: number[],
  prompts: Prompt[],
) {
  // Only a study of scored texts has no temperatures of its own.
  if (manifest.temperatures.length > 0 && temperatures.length === 0) {
    throw new Error("it holds generated traces; choose another --out");
  }
  if (manifest.temperatures.length === 0 && temperatures.length > 0) {
    throw new Error("it holds scored texts; choose another --out");
  }
  const { draws, converter, base_model, ...settings } = provenance;
  const wanted: Provenance = { ...settings, temperatures: temperatures.map(roundFloat32) };
  for (const stored of manifest.provenance) {
    if (framingId(stored) !== framingId(wanted)) {
      const [had, asked] = [stored, wanted].map((one) => framingName(one) || "the plain chat template");
      refuse(had === asked ? "another system prompt" : `${had}, not ${asked}`);
    }
    const had: Provenance = { ...stored, temperatures: manifest.temperatures };
    const key = Object.keys(wanted).find((name) => !isDeepStrictEqual(had[name], wanted[name]));
    if (key) refuse(`${key} ${JSON.stringify(had[key]) ?? "unknown"}, not ${JSON.stringify(wanted[key]) ?? "none"}`);
  }
  const stored = new Map(manifest.prompts.map((prompt) => [prompt.id, prompt]));
  for (const prompt of prompts) {
    const had = stored.get(prompt.id) ?? prompt;
    const field = (["text", "family"] as const).find((name) => had[name] !== prompt[name]);
    if (field) refuse(`prompt ${quote(prompt.id)} had another ${field}`);
  }
}

/** Refuses to add traces to a study whose seeds drew other tokens than they do now. */
export function checkSameRelease(manifest: Manifest, { draws, converter }: Provenance): void {
  if (manifest.provenance.every((had) => had.draws === draws && had.converter === converter)) return;
  throw new Error(
    "another release began it, whose seeds draw other tokens; go on with that one, or choose another --out",
  );
}

/** Refuses a model whose chat template has changed. `stored` has what each prompt's traces were shown, by its id. */
export function checkSameContexts(stored: Map<string, string>, jobs: Wanted[]): void {
  const other = jobs.find(({ prompt, contextText }) => (stored.get(prompt.id) ?? contextText) !== contextText);
  if (other) refuse(`prompt ${quote(other.prompt.id)} had another chat template`);
}

/** Refuses to give a prompt more traces than a study may have. */
export function checkRoom({ prompts }: Manifest, jobs: Wanted[]): void {
  const added = countByPrompt(jobs);
  for (const { id, traces } of prompts) checkLimit("traces of one prompt", traces + (added.get(id) ?? 0));
}

/** What a study holds as a capture goes on with it. */
export interface Kept {
  manifest: Manifest;
  /** Those of its traces. */
  ids: Set<string>;
  /** What each prompt's traces were shown, by its id. */
  contexts: Map<string, string>;
}

/** The traces that a study has. A damaged prompt that this run will capture again anyway is dropped from the manifest. */
export async function keptTraces(study: Study, planned: Wanted[]): Promise<Kept> {
  const wanted = countByPrompt(planned);
  const ids = new Set<string>();
  const contexts = new Map<string, string>();
  const prompts: Manifest["prompts"] = [];
  for (const prompt of study.manifest.prompts) {
    try {
      for (const { id, context } of await study.traces(prompt)) {
        ids.add(id);
        if (context) contexts.set(prompt.id, context);
      }
      prompts.push(prompt);
    } catch (error) {
      if ((wanted.get(prompt.id) ?? 0) < prompt.traces) {
        throw new Error(
          `${errorMessage(error)}; to capture prompt ${quote(prompt.id)} again, ask for all its ${prompt.traces} traces`,
        );
      }
      console.error(`${errorMessage(error)}; prompt ${quote(prompt.id)} will be captured again.`);
    }
  }
  const failed = study.manifest.failed?.filter(({ trace = "" }) => !ids.has(trace));
  return { manifest: { ...study.manifest, prompts, failed: failed?.length ? failed : undefined }, ids, contexts };
}

/** Removes the trace files that a killed capture wrote but never listed. */
export async function removeLeftovers(folder: string, manifest: Manifest): Promise<void> {
  const listed = new Set(manifest.prompts.map(({ hash }) => `${hash}.parquet`));
  for (const name of await readdir(join(folder, TRACES_FOLDER)).catch(() => [])) {
    const ours = /^[0-9a-f]{16}\.parquet$/.test(name.replace(PARTIAL, ""));
    if (ours && !listed.has(name)) await rm(join(folder, TRACES_FOLDER, name));
  }
}
