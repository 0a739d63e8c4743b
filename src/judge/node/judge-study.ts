import type { TraceSummary } from "../../metrics/summary.ts";
import { foldName, mergeRows, type RaterRow, readAddedRows } from "../../study/rater-file.ts";
import { Study } from "../../study/reader.ts";
import type { StudyStore } from "../../study/store.ts";
import { appendRows, loadRaterFile } from "../../study/stored-rows.ts";
import { createFolder } from "../../study/stores/node/folder.ts";
import { loadSummaries } from "../../study/summaries.ts";
import { type Condition, pickConditions } from "../../trace/condition.ts";
import { distinctConditions, shortId } from "../../trace/setups.ts";
import { plural } from "../../util/format.ts";
import { readTextFile } from "../../util/node/read-text-file.ts";
import { utf8 } from "../../util/strings.ts";
import { findRareConditions } from "../lineup.ts";
import { buildPacketFiles, readBallots } from "../packet-files.ts";
import { rankingTask } from "../ranking.ts";
import { CRITERIA, type Criterion } from "../rubric.ts";
import { scoringTask } from "../scoring.ts";
import type { Question, Rater, Task } from "../task.ts";
import type { AskOptions } from "./ask-model.ts";

export interface JudgeOptions extends AskOptions {
  model?: string;
  writePackets?: string;
  perFile?: number;
  readBallots?: string[];
  /** The conditions to judge, in place of the default ones. */
  conditions?: string[];
  /** With these, each text is scored and not ranked. */
  criterion?: Criterion[];
  rater?: string;
  panel: string;
  seed: number;
  limit?: number;
}

/** One rater's task on one study, and the rows that the task's file holds. */
interface Job<Row extends RaterRow> {
  study: Study;
  summaries: TraceSummary[];
  task: Task<Row>;
  rater: Rater;
  rows: Row[];
}

/** The questions on the first `limit` prompts, answered or not. It says how many prompts give none. */
async function listQuestions<Row extends RaterRow>({ study, task, rater, rows }: Job<Row>, limit?: number) {
  const ask = task.prepare(
    rows.filter((row) => foldName(row.panel) === foldName(rater.panel) && row.rater === rater.rater),
  );
  const prompts = study.manifest.prompts.slice(0, limit);
  const part = new Study(study.source, { ...study.manifest, prompts });
  const byPrompt: Question<Row>[][] = [];
  for await (const { traces, done } of part.eachPrompt({ ids: true, tail: true }))
    byPrompt.push(ask(prompts[done - 1], traces));
  const lacking = byPrompt.filter((questions) => questions.length === 0).length;
  if (lacking === prompts.length) {
    throw new Error(
      `${study.source.name}: no prompt has a trace under each of the conditions; choose others with --conditions`,
    );
  }
  if (lacking > 0) console.error(`Left out: ${plural(lacking, "prompt")} with no trace under one of the conditions.`);
  return task.arrange(byPrompt.flat());
}

/** The job's rows, and those that the files add. */
async function readFiles<Row extends RaterRow>(job: Job<Row>, paths: string[]): Promise<Row[]> {
  const { task, summaries } = job;
  const isCsv = (path: string) => /\.[ct]sv$/i.test(path);
  const questions = paths.every(isCsv) ? [] : await listQuestions(job);
  let merged = job.rows;
  for (const path of paths) {
    const { rows, notes } = await readTextFile(path, (text) =>
      isCsv(path)
        ? readAddedRows(task.file, text, summaries, merged)
        : { rows: readBallots(text, task, questions, merged), notes: [] },
    );
    for (const note of notes) console.error(`${path}: ${note}`);
    merged = mergeRows(task.file, merged, rows);
  }
  return merged;
}

const quoteForShell = (text: string) => (/^[\w@.,=:/-]+$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`);

/** The options that a ballot must be read back with, as a shell takes them. */
function spellOptions({ rater, panel, seed }: Rater, { conditions, criterion = [] }: JudgeOptions): string {
  const spell = (flag: string, value: string) => `--${flag} ${quoteForShell(value)}`;
  return [
    spell("rater", rater),
    spell("panel", panel),
    `--seed ${seed}`,
    ...(conditions ? ["--conditions", ...conditions.map(quoteForShell)] : []),
    ...criterion.map((one) => spell("criterion", CRITERIA.includes(one) ? one.name : `${one.name}=${one.meaning}`)),
  ].join(" ");
}

async function runJob<Row extends RaterRow>(job: Job<Row>, store: StudyStore, options: JudgeOptions): Promise<void> {
  const { task, rater } = job;
  const { model, writePackets, readBallots: paths } = options;
  if (paths) {
    const merged = await readFiles(job, paths);
    await appendRows(task.file, store, merged.slice(job.rows.length));
    return console.log(`Added ${plural(merged.length - job.rows.length, "row")} to ${task.file.name}.`);
  }

  const questions = (await listQuestions(job, options.limit)).filter(({ isAnswered }) => !isAnswered);
  if (questions.length === 0) return console.log(`${rater.rater} has nothing left to ${task.verb}.`);
  if (model) {
    let writing = Promise.resolve();
    // Each write reads the whole file, so ballots that arrive during one share the next.
    const waiting: Row[] = [];
    const save = (added: Row[]) => {
      waiting.push(...added);
      writing = writing.then(() => appendRows(task.file, store, waiting.splice(0)));
      return writing;
    };
    return (await import("./ask-model.ts")).askModel(task, questions, model, options, save);
  }
  if (!writePackets) return;
  await createFolder(writePackets, async (folder) => {
    for (const [name, text] of buildPacketFiles(task, questions, options.perFile)) await folder.write(name, utf8(text));
  });
  console.log(`Wrote ${plural(questions.length, "packet")} to ${writePackets}.`);
  console.error(`Read the ballots back with ${spellOptions(rater, options)} --read-ballots FILE`);
}

/** The ids of all but the rare ones, which would cost most prompts their ballots. It says which those are. */
function chooseCommonConditions(all: Condition[], summaries: TraceSummary[]): string[] {
  const rare = findRareConditions(all, summaries);
  const ids = rare.map((condition) => shortId(condition, all)).join(" ");
  if (ids) console.error(`Left out, since under half of the prompts have them: ${ids}. --conditions can name them.`);
  return all.filter((condition) => !rare.includes(condition)).map(({ id }) => id);
}

/** Adds rankings or ratings to a study from files or from a model, or writes packets for an outside rater. */
export async function judgeStudy(study: Study, store: StudyStore, options: JudgeOptions): Promise<void> {
  const { panel, seed, conditions, criterion } = options;
  const rater = { panel, seed, rater: options.rater ?? options.model ?? "" };
  const summaries = await loadSummaries(study);
  async function run<Row extends RaterRow>(task: Task<Row>) {
    const { rows, setAside } = await loadRaterFile(task.file, study, summaries);
    for (const note of setAside) console.error(note);
    return runJob({ study, summaries, task, rater, rows }, store, options);
  }

  const all = distinctConditions(summaries.map(({ condition }) => condition));
  const picked = conditions && pickConditions(all, conditions).map(({ id }) => id);
  if (criterion) return run(scoringTask(criterion, rater, picked));
  const ids = picked ?? chooseCommonConditions(all, summaries);
  if (ids.length < 2 && !options.readBallots) {
    throw new Error(
      `${study.source.name}: a ranking needs two or more conditions; --criterion scores each text by itself`,
    );
  }
  return run(rankingTask(ids, rater));
}
