import { existsSync } from "node:fs";
import { join, resolve, sep } from "node:path";
import type { Command } from "commander";
import { type ClassifiedFiles, classifyFiles } from "../importers/classify.ts";
import { areOnlyRaterFiles, type ImportOptions, importStudy } from "../importers/import-study.ts";
import { withInputFiles } from "../importers/node/input-files.ts";
import { importRaterFiles } from "../importers/rater-files.ts";
import { tokenizerFiles } from "../models/node/tokenizer-files.ts";
import { MANIFEST_FILE, studyCaveats } from "../study/manifest.ts";
import {
  createLockedFolder,
  folderStore,
  noteJournal,
  openStudyFolder,
  withStudyLock,
} from "../study/stores/node/folder.ts";
import { checkTemperature } from "../trace/limits.ts";
import type { TokenizerJson } from "../trace/token-bytes.ts";
import { withErrorContext } from "../util/errors.ts";
import { plural } from "../util/format.ts";
import { progressBar } from "../util/node/progress-bar.ts";
import { describeImport } from "../util/progress.ts";

interface Options extends Pick<ImportOptions, "prompt" | "values" | "replace"> {
  out: string;
  rankings?: string;
  tokenizer?: string;
}

/** A quick import says nothing but its result. */
const QUIET_MS = 2000;

async function withProgress<T>(work: (report: ImportOptions["report"]) => Promise<T>): Promise<T> {
  const bar = progressBar("{text}");
  const start = performance.now();
  return work((progress) => {
    if (performance.now() - start < QUIET_MS) return;
    const text = describeImport(progress);
    if (bar.isActive) bar.update({ text });
    else bar.start(1, 0, { text });
  }).finally(() => bar.stop());
}

async function addRaterFiles(files: ClassifiedFiles, out: string, replace?: boolean): Promise<void> {
  const add = async () => importRaterFiles(files, await openStudyFolder(out), folderStore(out), { replace });
  const { added, notes } = await withStudyLock(out, add);
  for (const note of notes) console.error(note);
  for (const { kind, rows, corrected } of added)
    console.error(`Added ${plural(rows, "row")} to ${kind}.csv${corrected ? `, and corrected ${corrected}` : ""}.`);
}

/** The files and the temperatures, in the order that they were typed in, which commander does not keep. */
function listInOrder({ parent, options }: Command): (string | number)[] {
  const words = parent?.args.slice(1) ?? [];
  const listed: (string | number)[] = [];
  for (let word = words.shift(); word !== undefined; word = words.shift()) {
    if (word === "--") return [...listed, ...words];
    const [flag, joined] = word.split("=");
    const option = options.find(({ long }) => long === flag);
    const value = option?.required ? (joined ?? words.shift()) : undefined;
    if (!option) listed.push(word);
    else if (flag === "--temperature") listed.push(withErrorContext(flag, () => checkTemperature(Number(value))));
  }
  return listed;
}

/** One temperature is for all files. Each of several is for the files before it, or if they lead, for those after it. */
export function pairTemperatures(listed: (string | number)[]): { temperature?: number; byPath: Map<string, number> } {
  const byPath = new Map<string, number>();
  const given = listed.filter((item) => typeof item === "number");
  if (given.length < 2) return { temperature: given[0], byPath };
  const items = typeof listed[0] === "number" ? listed : listed.toReversed();
  let current: number | undefined;
  for (const [i, item] of items.entries()) {
    if (typeof item === "string") {
      if (current !== undefined) byPath.set(resolve(item), current);
    } else if (typeof items[i + 1] === "string") current = item;
    else throw new Error(`--temperature ${item} has no file of its own; write each after its file`);
  }
  return { byPath };
}

/** The temperature of a file, or of the folder or the zip that it lies in. */
function findTemperature(name: string, byPath: Map<string, number>): number | undefined {
  const parts = resolve(name).split(sep);
  return parts.map((_, i) => byPath.get(parts.slice(0, i + 1).join(sep))).findLast((own) => own !== undefined);
}

export async function importFiles(paths: string[], options: Options, command: Command) {
  const { out, rankings, prompt, values, replace, tokenizer: name } = options;
  const { temperature, byPath } = pairTemperatures(listInOrder(command));
  for (const path of paths) noteJournal(path);
  await withInputFiles([...paths, rankings ?? []].flat(), async (files) => {
    // Whatever it holds, this one is read as rankings, and so gets their error messages.
    const ballots = rankings && !files.at(-1)?.found ? files.splice(-1) : [];
    const classified = await classifyFiles(files);
    classified.rankings.push(...ballots);
    if (areOnlyRaterFiles(classified) && existsSync(join(out, MANIFEST_FILE))) {
      return addRaterFiles(classified, out, replace);
    }
    const tokenizer = name ? ((await tokenizerFiles(name)).tokenizer as unknown as TokenizerJson) : undefined;
    const temperatures = new Map(classified.records.map(({ name }) => [name, findTemperature(name, byPath)]));
    const { study, notes } = await createLockedFolder(out, (store) =>
      withProgress((report) =>
        importStudy(classified, store, { temperature, temperatures, prompt, values, replace, tokenizer, report }),
      ),
    );
    for (const note of [...notes, ...studyCaveats(study.manifest)]) console.error(note);
  });
  console.log(out);
}
