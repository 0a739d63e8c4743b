import type { Scope } from "../core/distribution.ts";
import { at, located, quote } from "../core/errors.ts";
import { FEATURES_VERSION } from "../core/features.ts";
import { shortHash } from "../core/hash.ts";
import type { Vocabulary } from "../core/text.ts";
import type { Trace } from "../core/trace.ts";
import { parseJson } from "../core/validate.ts";
import { decodeSummaries, decodeTraces, decodeVocabulary } from "./decode.ts";
import {
  featuresFile,
  MANIFEST_FILE,
  type Manifest,
  type PromptEntry,
  parseManifest,
  tracesFile,
  VOCABULARY_FILE,
} from "./manifest.ts";
import { summarize, type TraceSummary } from "./summary.ts";

/** Where a study's files are: a folder, or a URL. */
export interface StudySource {
  /** For messages. */
  name: string;
  /** Undefined where there is no such file. `hash` is the expected one, which a cache may use as a key. */
  read(path: string, hash?: string): Promise<Uint8Array | undefined>;
}

async function readFile<T>(
  source: StudySource,
  path: string,
  hash: string | undefined,
  decode: (bytes: Uint8Array) => T | Promise<T>,
): Promise<T> {
  try {
    const bytes = await source.read(path, hash);
    if (!bytes)
      throw new Error(path === MANIFEST_FILE ? "no such file, so there is no study here" : "the file is missing");
    if (hash && shortHash(bytes) !== hash)
      throw new Error("the file is damaged or cut short (its hash is not the manifest's)");
    return await decode(bytes);
  } catch (error) {
    throw located(`${source.name}/${path}`, error);
  }
}

/** Reads a study a prompt at a time. */
export class Study {
  constructor(
    readonly source: StudySource,
    readonly manifest: Manifest,
  ) {}

  static async open(source: StudySource): Promise<Study> {
    const parse = (bytes: Uint8Array) => parseManifest(parseJson(new TextDecoder().decode(bytes)));
    return new Study(source, await readFile(source, MANIFEST_FILE, undefined, parse));
  }

  /** A prompt's traces, coolest first. */
  traces({ hash }: PromptEntry): Promise<Trace[]> {
    return readFile(this.source, tracesFile(hash), hash, (bytes) => decodeTraces(bytes, this.manifest.provenance));
  }

  vocabulary(): Promise<Vocabulary> {
    return readFile(this.source, VOCABULARY_FILE, this.manifest.vocabulary, decodeVocabulary);
  }

  /** The stored features. They are only a cache: where they are stale or damaged, they are computed from the logits. */
  async summaries(scope: Scope): Promise<TraceSummary[]> {
    const { features } = this.manifest;
    const hash = features?.version === FEATURES_VERSION && features[scope];
    const compute = () => this.computeSummaries(scope);
    return hash ? readFile(this.source, featuresFile(scope), hash, decodeSummaries).catch(compute) : compute();
  }

  async computeSummaries(scope: Scope): Promise<TraceSummary[]> {
    const summaries: TraceSummary[] = [];
    for (const prompt of this.manifest.prompts) {
      const traces = await this.traces(prompt);
      summaries.push(...at(`${this.source.name}: prompt ${quote(prompt.id)}`, () => summarize(traces, scope)));
    }
    return summaries;
  }
}
