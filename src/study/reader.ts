import type { Entropies } from "../metrics/entropies.ts";
import { FEATURES_VERSION } from "../metrics/features.ts";
import type { TraceSummary } from "../metrics/summary.ts";
import type { Vocabulary } from "../trace/text.ts";
import type { Trace } from "../trace/trace.ts";
import { parseJson } from "../util/validate.ts";
import { decodeEntropies, decodeSummaries, decodeTraces, decodeVocabulary, type SkippedColumns } from "./decode.ts";
import {
  ENTROPIES_FILE,
  listStudyFiles,
  MANIFEST_FILE,
  type Manifest,
  namesFile,
  type PromptEntry,
  parseManifest,
  RATER_FILES,
  tracesFile,
  VOCABULARY_FILE,
} from "./manifest.ts";
import { readChecked, type StudySource } from "./store.ts";

/** Prompts fetched ahead, so that a distant host's round trips overlap. */
const READ_AHEAD = 8;

/** Reads a study a prompt at a time. */
export class Study {
  constructor(
    readonly source: StudySource,
    readonly manifest: Manifest,
  ) {}

  static async open(source: StudySource): Promise<Study> {
    const parse = (bytes: Uint8Array) => parseManifest(parseJson(new TextDecoder().decode(bytes)));
    return new Study(source, await readChecked(source, MANIFEST_FILE, undefined, parse));
  }

  /** A prompt's traces, coolest first. */
  traces(prompt: PromptEntry, without?: SkippedColumns): Promise<Trace[]> {
    const { hash } = prompt;
    return readChecked(this.source, tracesFile(hash), hash, (bytes) =>
      decodeTraces(bytes, prompt, this.manifest.provenance, without),
    );
  }

  /** Every prompt's traces in turn. Files are fetched ahead but decoded only when wanted, which spares the collector. */
  async *eachPrompt(without?: SkippedColumns): AsyncGenerator<{ traces: Trace[]; done: number }> {
    const { source, manifest } = this;
    const ahead = new Map<number, Promise<Uint8Array | undefined>>();
    for (const [i, prompt] of manifest.prompts.entries()) {
      for (const [j, { hash }] of manifest.prompts.slice(i, i + READ_AHEAD).entries()) {
        if (ahead.has(i + j)) continue;
        const bytes = source.read(tracesFile(hash), hash);
        ahead.set(i + j, bytes);
        // A fault is thrown when its turn comes.
        bytes.catch(() => {});
      }
      const fetched = new Study({ name: source.name, read: async () => ahead.get(i) }, manifest);
      yield { traces: await fetched.traces(prompt, without), done: i + 1 };
      ahead.delete(i);
    }
  }

  /** Throws if any file that cannot be made again is missing or damaged. */
  async verify(): Promise<void> {
    await readChecked(this.source, VOCABULARY_FILE, this.manifest.vocabulary, () => {});
    for (const { hash } of this.manifest.prompts) await readChecked(this.source, tracesFile(hash), hash, () => {});
  }

  /** Every file that it has, with the manifest last. */
  async *files(): AsyncGenerator<[path: string, bytes: Uint8Array]> {
    const optional = RATER_FILES.map((path) => ({ path, hash: undefined }));
    for (const { path, hash } of [...optional, ...listStudyFiles(this.manifest)]) {
      const bytes = await this.source.read(path, hash);
      if (bytes) yield [path, bytes];
    }
  }

  vocabulary(): Promise<Vocabulary> {
    return readChecked(this.source, VOCABULARY_FILE, this.manifest.vocabulary, decodeVocabulary);
  }

  /** The names of one prompt's candidates, if the study has them apart. */
  async promptVocabulary(prompt: PromptEntry): Promise<Vocabulary | undefined> {
    return this.readCached(namesFile(prompt), decodeVocabulary);
  }

  /** The entropy at every token, if the study has stored that. */
  storedEntropies(): Promise<Entropies | undefined> {
    return this.readCached(ENTROPIES_FILE, decodeEntropies);
  }

  private async readCached<T>(name: string, decode: (bytes: Uint8Array) => Promise<T>): Promise<T | undefined> {
    const hash = this.cached?.[name];
    return hash ? readChecked(this.source, `${name}.parquet`, hash, decode).catch(() => undefined) : undefined;
  }

  /** The stored summaries that are current, by name. */
  get cached(): Record<string, string | undefined> | undefined {
    const { features } = this.manifest;
    return features?.version === FEATURES_VERSION ? features.files : undefined;
  }

  /** Whether it is known to have no full scope. */
  lacksTail(): boolean {
    const { features, provenance } = this.manifest;
    // A capture that was cut short has no features yet, but no service gives a tail.
    return features ? !features.files["features-full"] : provenance.some(({ service }) => service);
  }

  /** Stored summaries, such as `overview-head`. They are only a cache, so stale or damaged ones count as absent. */
  async stored(name: string): Promise<TraceSummary[] | undefined> {
    return this.readCached(name, (bytes) => decodeSummaries(bytes, this.manifest.conditions ?? []));
  }
}
