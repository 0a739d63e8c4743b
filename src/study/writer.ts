import type { Entropies } from "../metrics/entropies.ts";
import { FEATURES_VERSION } from "../metrics/features.ts";
import { STORED_VARIANTS, toOverview, variantName } from "../metrics/summary.ts";
import { isSample, roundFloat32 } from "../trace/condition.ts";
import type { Provenance } from "../trace/provenance.ts";
import { distinctConditions } from "../trace/setups.ts";
import type { Vocabulary } from "../trace/text.ts";
import type { Prompt, Trace } from "../trace/trace.ts";
import { quote } from "../util/errors.ts";
import { shortHash } from "../util/hash.ts";
import type { ImportProgress } from "../util/progress.ts";
import { utf8 } from "../util/strings.ts";
import { findShortfall } from "./caveats.ts";
import { type Descriptions, encodeEntropies, encodeSummaries, encodeTraces, encodeVocabulary } from "./encode.ts";
import {
  ENTROPIES_FILE,
  type Failure,
  FORMAT,
  FORMAT_VERSION,
  MANIFEST_FILE,
  type Manifest,
  namesFile,
  openingPrompt,
  type PromptEntry,
  parseManifest,
  tracesFile,
  VOCABULARY_FILE,
} from "./manifest.ts";
import { type MeasuredPrompt, measurePrompts } from "./measure-prompts.ts";
import { Study } from "./reader.ts";
import type { StudyStore } from "./store.ts";

/** A commit rewrites the whole manifest, so one is due only when the new trace files come to this many times its size. */
const TRACE_BYTES_PER_MANIFEST_BYTE = 4;

/**
 * Adds traces to a study. New data goes into new files, and only `commit` makes the manifest point at them, so a
 * process that dies at any moment leaves the study as it was at the last commit.
 */
export class StudyWriter {
  private readonly manifest: Manifest;
  /** In the study's order. A prompt that is only planned has no entry yet. */
  private readonly entries = new Map<string, PromptEntry | undefined>();
  private readonly parts = new Map<string, PromptEntry[]>();
  private readonly cachedBefore: string[];
  private readonly replaced: string[] = [];
  private readonly provenanceIndex = new Map<string, number>();
  private bytesUntilCommit = 0;

  /** `order` places prompts whose traces will arrive in any order. If it lacks a stored prompt, those stay first. */
  constructor(
    private readonly store: StudyStore,
    start: Partial<Manifest> = {},
    order: string[] = [],
  ) {
    const empty = { provenance: [], temperatures: [], vocabulary: "", prompts: [] };
    this.manifest = structuredClone({ format: FORMAT, version: FORMAT_VERSION, ...empty, ...start });
    if (!start.version) this.manifest.analysis_order = "hash";
    this.cachedBefore = Object.keys(start.features?.files ?? {}).filter((name) => /^names-\w+$/.test(name));
    const planned = new Set(order);
    const stored = this.manifest.prompts.map(({ id }) => id);
    if (!stored.every((id) => planned.has(id))) for (const id of stored) this.entries.set(id, undefined);
    for (const id of order) this.entries.set(id, undefined);
    for (const entry of this.manifest.prompts) this.entries.set(entry.id, entry);
    for (const [i, provenance] of this.manifest.provenance.entries())
      this.provenanceIndex.set(provenanceKey(provenance), i);
  }

  async setVocabulary(vocabulary: Vocabulary): Promise<void> {
    this.manifest.vocabulary = await this.save(VOCABULARY_FILE, encodeVocabulary(this.store.gzip, vocabulary));
  }

  setFailed(failed: Failure[]): void {
    this.manifest.failed = failed.length > 0 ? failed : undefined;
  }

  /** Adds traces of one prompt to those that it has. `revise` may rename them all, or order those of one temperature. */
  async add(prompt: Prompt, added: Trace[], revise = (traces: Trace[]) => traces): Promise<void> {
    const { id } = prompt;
    const earlier = [this.entries.get(id) ?? [], this.parts.get(id) ?? []].flat();
    const study = new Study(this.store, this.manifest);
    const stored = (await Promise.all(earlier.map((entry) => study.traces(entry)))).flat();
    const traces = revise([...stored, ...added]).sort((a, b) => a.temperature - b.temperature);
    if (new Set(traces.map((trace) => trace.id)).size < traces.length) {
      throw new Error(`prompt ${quote(id)} would hold the same trace twice`);
    }
    this.entries.set(id, await this.saveTraces(prompt, traces));
    this.parts.delete(id);
    this.replaced.push(...earlier.map(({ hash }) => tracesFile(hash)));

    const { temperatures } = this.manifest;
    for (const temperature of traces.filter(isSample).map((trace) => roundFloat32(trace.temperature))) {
      if (!temperatures.includes(temperature)) temperatures.push(temperature);
    }
    temperatures.sort((a, b) => a - b);
    this.manifest.features = this.manifest.conditions = undefined;
  }

  /** Puts traces by until the prompt's next `add`, without reading or writing those that it has. */
  async addPart(prompt: Prompt, traces: Trace[]): Promise<void> {
    this.parts.set(prompt.id, [...(this.parts.get(prompt.id) ?? []), await this.saveTraces(prompt, traces)]);
  }

  /** Committing no more often than this keeps the cost of commits in step with the study's size. */
  get isCommitDue(): boolean {
    return this.bytesUntilCommit <= 0;
  }

  /** What the next commit will say of these prompts. */
  describePrompts(ids: string[]): Pick<Manifest, "provenance" | "prompts"> {
    return { provenance: this.manifest.provenance, prompts: ids.flatMap((id) => this.entries.get(id) ?? []) };
  }

  async commit(): Promise<Manifest> {
    // Parsing also puts the fields in one order, so that equal studies are equal byte for byte.
    const manifest = parseManifest({ ...this.manifest, prompts: this.prompts() });
    const bytes = utf8(`${JSON.stringify(manifest, null, 1)}\n`);
    await this.store.write(MANIFEST_FILE, bytes);
    this.bytesUntilCommit = TRACE_BYTES_PER_MANIFEST_BYTE * bytes.length;
    for (const path of this.replaced.splice(0)) await this.store.remove(path);
    return manifest;
  }

  /** Computes the features, and commits. */
  async finish(report?: (progress: ImportProgress) => void): Promise<Manifest> {
    const prompts = this.prompts();
    report?.({ done: 0, total: prompts.length });
    const study = new Study(this.store, { ...this.manifest, prompts });
    const descriptions: Descriptions = new Map();
    const entropies: Entropies = new Map();
    const byPrompt: MeasuredPrompt["summaries"][] = [];
    for await (const { traces, summaries } of (this.store.measureInThreads ?? measurePrompts)(study)) {
      const { family } = prompts[byPrompt.length];
      for (const trace of traces) {
        descriptions.set(trace.id, { family, text: trace.text });
        entropies.set(trace.id, trace.entropies);
      }
      byPrompt.push(summaries);
      report?.({ done: byPrompt.length, total: prompts.length });
    }
    const files: Record<string, string> = {};
    const cache = async (name: string, bytes: Uint8Array) => {
      files[name] = await this.save(`${name}.parquet`, bytes);
    };
    for (const variant of STORED_VARIANTS) {
      const name = variantName(variant);
      if (!byPrompt.every((own) => own.has(name))) continue;
      const summaries = byPrompt.flatMap((own) => own.get(name) ?? []);
      await cache(`overview-${name}`, encodeSummaries(this.store.gzip, summaries.map(toOverview)));
      if (!variant.k) await cache(`features-${name}`, encodeSummaries(this.store.gzip, summaries, descriptions));
    }
    if (prompts.length > 0) {
      const opening = openingPrompt(study.manifest);
      const used = new Set((await study.traces(opening)).flatMap(({ steps }) => steps.flatMap(({ ids }) => [...ids])));
      const names = new Map([...(await study.vocabulary())].filter(([id]) => used.has(id)));
      await cache(namesFile(opening), encodeVocabulary(this.store.gzip, names));
    }
    await cache(ENTROPIES_FILE, encodeEntropies(this.store.gzip, entropies));
    for (const name of this.cachedBefore.splice(0)) if (!files[name]) this.replaced.push(`${name}.parquet`);
    const summaries = byPrompt.flatMap((own) => own.get("head") ?? []);
    this.manifest.conditions = distinctConditions(summaries.map(({ condition }) => condition));
    this.manifest.features = { version: FEATURES_VERSION, files };
    return this.commit();
  }

  private prompts(): PromptEntry[] {
    return [...this.entries.values()].filter((entry) => entry !== undefined);
  }

  private async saveTraces({ id, text, family }: Prompt, traces: Trace[]): Promise<PromptEntry> {
    const bytes = encodeTraces(this.store.gzip, traces, (provenance) => this.indexOf(provenance));
    const hash = shortHash(bytes);
    await this.store.write(tracesFile(hash), bytes);
    this.bytesUntilCommit -= bytes.length;
    return { id, text, family, hash, traces: traces.length, shortfall: findShortfall(traces) };
  }

  private async save(path: string, bytes: Uint8Array): Promise<string> {
    await this.store.write(path, bytes);
    return shortHash(bytes);
  }

  private indexOf(provenance: Provenance): number {
    const key = provenanceKey(provenance);
    const index = this.provenanceIndex.get(key) ?? this.manifest.provenance.push(provenance) - 1;
    this.provenanceIndex.set(key, index);
    return index;
  }
}

/** The same for equal provenances, in whatever order their fields came. */
function provenanceKey(provenance: Provenance): string {
  return JSON.stringify(Object.entries(provenance).sort(([a], [b]) => (a < b ? -1 : 1)));
}
