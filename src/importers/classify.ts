// Tells files apart by what they hold.

import { EXCERPTS_FOLDER, FORMAT, MANIFEST_FILE, RATER_FILES } from "../study/manifest.ts";
import type { StudySource } from "../study/store.ts";
import { withErrorContext } from "../util/errors.ts";
import { plural } from "../util/format.ts";
import { decodeText } from "../util/lines.ts";
import { gunzipFile, type InputFile, readBytes, readWholeFile } from "./input.ts";
import { isEventStream } from "./records.ts";

/** Enough to get past the longest prompt to a record's telling keys. */
const START_BYTES = 1 << 18;
/** Far above the file of any prompt or the manifest of any study. */
export const MAX_WHOLE_MB = 500;

type Kind = "tokenizer" | "requests" | "records" | "rankings" | "ratings";
export interface ClassifiedFile extends InputFile {
  start: string;
  /** Whether its start has logits, as traces do, and no sign of a reply. */
  startsWithTraces: boolean;
}

export interface ClassifiedFiles extends Record<Exclude<Kind, "rankings">, ClassifiedFile[]> {
  rankings: InputFile[];
  studies: StudySource[];
  /** Files that came with a folder or a zip, and are of no kind. */
  skipped: string[];
}

/** A key may stand in JSON that is itself a string. */
const key = (names: string) => new RegExp(`"(${names})\\\\*"\\s*:`);
const REPLY_KEYS = "\\w*logprobs(Result|_result)?|completion_probabilities|choices|meta_info|done";
const RECORD_KEYS = key(`steps|prompt_id|custom_id|${REPLY_KEYS}`);
const isSystemFile = ({ found, name }: InputFile) => found && /(^|\/)(__MACOSX\/|\.[^/]*$|Thumbs\.db$)/.test(name);

/** By the words of its header, so that one with a column missing gets the message for its own kind. */
function classifyCsv(start: string): Kind | undefined {
  const isRatingsHeader = (line: string) =>
    /trace[ _-]id/i.test(line) && (/\bcriterion\b/i.test(line) || (/\bscore\b/i.test(line) && !/\brank\b/i.test(line)));
  if (start.split(/[\r\n]+/, 100).some(isRatingsHeader)) return "ratings";
  return /(prompt|trace)[ _-]id/i.test(start) && /rank|rater/i.test(start) ? "rankings" : undefined;
}

function classifyStart(start: string, found: boolean | undefined): Kind | undefined {
  if (isEventStream(start)) return !found || RECORD_KEYS.test(start) ? "records" : undefined;
  if (!/^\s*("?\{|\[\s*([[\]{]|$))/.test(start)) return classifyCsv(start);
  if (/"added_tokens"\s*:\s*\[/.test(start) || key("pre_tokenizer").test(start)) return "tokenizer";
  if (["custom_id", "method", "body"].every((name) => key(name).test(start)) && !key("response").test(start))
    return "requests";
  return !found || RECORD_KEYS.test(start) ? "records" : undefined;
}

function explainRefusal(start: string): string {
  if (!start.trim()) return "the file is empty";
  return "this is not a study, trace JSONL, a saved reply, a tokenizer.json, a rankings CSV with the columns prompt_id, panel, rater, temperature (or trace_id) and rank, or a ratings CSV with trace_id, panel, rater, criterion and score";
}

function studyInFolder(folder: string, files: InputFile[]): StudySource {
  const byPath = new Map(files.map((file) => [file.name.slice(folder.length), file]));
  return {
    name: folder.replace(/\/$/, "") || ".",
    async read(path) {
      const file = byPath.get(path);
      return file && readWholeFile(file, MAX_WHOLE_MB);
    },
  };
}

async function classifyInto(classified: ClassifiedFiles, files: InputFile[]): Promise<void> {
  let rest = files.filter((file) => !isSystemFile(file));
  for (const { name } of rest.filter((file) => `/${file.name}`.endsWith(`/${MANIFEST_FILE}`))) {
    const folder = name.slice(0, -MANIFEST_FILE.length);
    const manifest = rest.find((file) => file.name === name);
    if (!manifest || !new TextDecoder().decode(await readBytes(manifest, START_BYTES)).includes(FORMAT)) continue;
    const isOwn = ({ name }: InputFile) =>
      name.startsWith(folder) &&
      (name.endsWith(".parquet") ||
        name.startsWith(`${folder}${EXCERPTS_FOLDER}/`) ||
        [MANIFEST_FILE, ...RATER_FILES].includes(name.slice(folder.length)));
    classified.studies.push(studyInFolder(folder, rest.filter(isOwn)));
    rest = rest.filter((file) => !isOwn(file));
  }
  for (const file of rest) {
    const inner = await withErrorContext(file.name, () => classifyFile(classified, file));
    if (inner) await classifyInto(classified, inner);
  }
}

/** Gives back the files of a zip, which are still to be classified. */
async function classifyFile(
  classified: ClassifiedFiles,
  file: InputFile,
  unpacked = false,
): Promise<InputFile[] | undefined> {
  const bytes = (await readBytes(file, START_BYTES)).subarray(0, START_BYTES);
  const startsWith = (...magic: number[]) => magic.every((byte, i) => bytes[i] === byte);
  if (startsWith(0x1f, 0x8b) && !unpacked) return classifyFile(classified, gunzipFile(file), true);
  if (startsWith(0x50, 0x4b, 3, 4)) {
    // A spreadsheet, a checkpoint of PyTorch and NumPy's archive are zips too.
    if (!/\.(xlsx|ods|docx|pth?|npz)$/i.test(file.name)) return (await import("./zip.ts")).listZipFiles(file);
    if (!file.found)
      throw new Error("this format is not read; save rankings and ratings as CSV, and logits as trace JSONL");
  }
  if (new TextDecoder().decode(bytes.subarray(257, 262)) === "ustar" && bytes.includes(0)) {
    throw new Error("this is a tar archive; unpack it, or give a zip");
  }
  const start = new TextDecoder().decode(bytes);
  const kind = classifyStart(start, file.found);
  // Skipping UTF-16 text would lose what may well be traces or ballots.
  const isWide = startsWith(0xff, 0xfe) || startsWith(0xfe, 0xff);
  if (isWide || (!kind && !file.found && !bytes.includes(0))) decodeText(bytes, undefined, true);
  const startsWithTraces = key("logits").test(start) && !key(REPLY_KEYS).test(start);
  if (kind) classified[kind].push({ ...file, start: start.slice(0, 1000), startsWithTraces });
  else if (file.found) classified.skipped.push(file.name);
  else throw new Error(explainRefusal(start));
}

export async function classifyFiles(files: InputFile[]): Promise<ClassifiedFiles> {
  const classified: ClassifiedFiles = {
    studies: [],
    tokenizer: [],
    requests: [],
    records: [],
    rankings: [],
    ratings: [],
    skipped: [],
  };
  await classifyInto(classified, files);
  return classified;
}

export function noteSkipped({ skipped }: ClassifiedFiles): string[] {
  if (skipped.length === 0) return [];
  const names = `${skipped.slice(0, 3).join(", ")}${skipped.length > 3 ? ", …" : ""}`;
  return [`Passed over ${plural(skipped.length, "file")} of no known kind: ${names}`];
}
