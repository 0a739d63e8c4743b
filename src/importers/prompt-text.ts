// The prompt in one cell of a table, which may hold a text, a list of turns or a chat.
import { withErrorContext } from "../util/errors.ts";
import { asObject } from "../util/json.ts";

const USER_ROLES = ["user", "human", "prompter"];
/** Columns that hold lists, which a CSV can only spell out. */
export const CHAT_COLUMNS = ["turns", "messages", "conversations", "conversation"];
const SPELT_CHAT = /^\[\s*\{\s*["'](role|content|from|value)["']\s*:/;

/** The text of one turn: itself, or its content, which may come in parts. */
function readTurn(turn: unknown): string {
  const { content, value, text } = asObject(turn);
  const own = content ?? value ?? text ?? turn;
  if (Array.isArray(own)) return own.map(readTurn).join("\n");
  if (typeof own === "string" || own === null) return own ?? "";
  throw new Error(turn === undefined ? "missing" : "must be a text, a list of turns or a chat");
}

function isUsers(turn: unknown): boolean {
  const { role, from } = asObject(turn);
  return USER_ROLES.includes(String(role ?? from ?? "user").toLowerCase());
}

function parseList(cell: string): unknown {
  try {
    return JSON.parse(cell);
  } catch {
    throw new Error("this list is not valid JSON; save the table as JSONL");
  }
}

/** The user's first turn, if there is one, and whether it stands among others. */
export function readPromptCell(cell: unknown, column: string): { text?: string; hasMore: boolean } {
  return withErrorContext(`"${column}"`, () => {
    const isSpelt = typeof cell === "string" && (CHAT_COLUMNS.includes(column) ? /^\[/ : SPELT_CHAT).test(cell);
    const value = isSpelt ? parseList(cell) : cell;
    const turns = Array.isArray(value) ? value : [value];
    const first = turns.findIndex(isUsers);
    return first < 0 ? { hasMore: false } : { text: readTurn(turns[first]), hasMore: turns.length > 1 };
  });
}
