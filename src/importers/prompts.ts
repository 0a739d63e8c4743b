import * as z from "zod/mini";
import { checkPromptText } from "../trace/limits.ts";
import type { Prompt } from "../trace/trace.ts";
import { columnName } from "../util/csv.ts";
import { addErrorContext, quote, withErrorContext } from "../util/errors.ts";
import { plural } from "../util/format.ts";
import { shortHash } from "../util/hash.ts";
import { asString, type Json } from "../util/json.ts";
import { noteLeftOut } from "../util/left-out.ts";
import { validate } from "../util/validate.ts";
import { checkLimit, LIMITS } from "./collector.ts";
import { CHAT_COLUMNS, readPromptCell } from "./prompt-text.ts";
import { listLines, readTable, type TableRow } from "./table.ts";
import { nameSchema } from "./trace-jsonl/schema.ts";

type ListedPrompt = Prompt & { text: string; place: string };

/** Each list is in order of preference. `text` comes last, since beside another it tends to hold the answer too. */
const TEXT_COLUMNS = ["prompt", "writing_prompt", "instruction", "question", ...CHAT_COLUMNS, "query", "text"];
const INPUT_COLUMNS = ["input", "context"];
const ID_COLUMNS = ["id", "prompt_id", "question_id", "task_id"];

/** Where a file has each part of a prompt. */
interface Columns {
  text: string;
  /** What an instruction is about. */
  input: string[];
  /** With `id` and `text`, or as plain text, a file was made for Thermoscope, and its author wants every prompt. */
  isOwnFormat: boolean;
}

function chooseColumns(cells: Json, given: string | undefined): Columns {
  const found = Object.keys(cells);
  const isOwnFormat = found.includes("id") && found.includes("text");
  const text = given ?? (isOwnFormat ? "text" : TEXT_COLUMNS.find((name) => found.includes(name))) ?? "text";
  if (!found.includes(text)) {
    throw new Error(
      `${quote(text)}: missing. The columns are ${found.slice(0, 30).map(quote).join(", ")}; name the one with the prompts in --column`,
    );
  }
  const input = text === "instruction" && !given ? INPUT_COLUMNS : [];
  return { text, input, isOwnFormat };
}

/** The first of these cells that is filled, as a name. */
export function pickName(cells: Json, columns: string[]): string | undefined {
  const column = columns.find((name) => String(cells[name] ?? "").trim());
  return column && validate(z.object({ [column]: nameSchema }), cells)[column];
}

export const namePrompt = (text: string) => `prompt-${shortHash(text, 10)}`;

/** Gives a function from a text to an id that does not depend on its place in the file. */
function nameByText(): (text: string) => string {
  const counts = new Map<string, number>();
  return (text) => {
    const id = namePrompt(text);
    const count = (counts.get(id) ?? 0) + 1;
    counts.set(id, count);
    return count > 1 ? `${id}-${count}` : id;
  };
}

function listPlainRows(content: string, most: number): TableRow[] {
  return listLines(content, most).map(({ place, text }, i) => ({
    place,
    read: () => ({ id: `prompt-${`${i + 1}`.padStart(3, "0")}`, text }),
  }));
}

/**
 * The prompts of a table, or of plain text with one a line, and `notes` on how they were found. Past the first `limit`
 * prompts, which are all that will be used, a bad record does no harm. A published set may have a few empty or overlong
 * prompts, which are left out.
 */
export function readPrompts(name: string, content: string, options: { column?: string; limit?: number } = {}) {
  const { limit = Number.POSITIVE_INFINITY } = options;
  const given = options.column && columnName(options.column);
  const most = LIMITS.prompts + 1;
  const known = [...new Set([given || "text", ...TEXT_COLUMNS, ...ID_COLUMNS, "family"])];
  const table = readTable(name, content, known, most);
  if (!table && given) throw new Error(`no header row has the column ${quote(given)}`);
  const rows = table ?? listPlainRows(content, most);
  if (rows.length === 0) throw new Error("the file holds no prompt");
  checkLimit("prompts", Math.min(rows.length, limit));
  const columns = withErrorContext(rows[0].place, () => chooseColumns(rows[0].read(), given));

  const prompts = new Map<string, ListedPrompt>();
  const makeId = nameByText();
  const met = { inputs: new Set<string>(), chats: 0, withoutUser: 0 };
  const unusable: Error[] = [];
  function add({ place, read }: TableRow): void {
    const cells = read();
    const turn = readPromptCell(cells[columns.text], columns.text);
    if (turn.text === undefined) {
      met.withoutUser++;
      return;
    }
    const inputs = columns.input.filter((column) => asString(cells[column])?.trim());
    const text = [turn.text, ...inputs.map((column) => cells[column])].join("\n\n");
    try {
      checkPromptText(text);
    } catch (error) {
      if (columns.isOwnFormat || prompts.size >= limit) throw error;
      return void unusable.push(addErrorContext(place, error));
    }
    const id = pickName(cells, ID_COLUMNS) ?? makeId(text);
    if (prompts.has(id)) throw new Error(`duplicate prompt id ${quote(id)}, first seen at ${prompts.get(id)?.place}`);
    const hasCategory = !columns.isOwnFormat && typeof cells.category !== "object";
    prompts.set(id, { id, text, family: pickName(cells, hasCategory ? ["family", "category"] : ["family"]), place });
    for (const column of inputs) met.inputs.add(column);
    met.chats += Number(turn.hasMore);
  }
  for (const row of rows) {
    try {
      add(row);
    } catch (error) {
      if (prompts.size < limit) throw addErrorContext(row.place, error);
    }
  }
  const leftOut = noteLeftOut(unusable, prompts.size, "prompt");
  if (prompts.size === 0) throw new Error("the file holds no prompt");

  const taken = [columns.text, ...met.inputs].map(quote).join(", followed by ");
  const notes = [
    table && `Took the prompts from the column ${taken}.`,
    met.chats > 0 && `Took only the user's first turn from ${plural(met.chats, "chat")} of several turns.`,
    met.withoutUser > 0 && `Left out: ${plural(met.withoutUser, "chat")} with no turn of the user's.`,
    ...leftOut,
  ];
  const { isOwnFormat } = columns;
  return { prompts: [...prompts.values()], isOwnFormat, notes: notes.filter((note) => typeof note === "string") };
}
