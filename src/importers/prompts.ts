import * as z from "zod/mini";
import { checkPromptText } from "../trace/limits.ts";
import type { Prompt } from "../trace/trace.ts";
import { readCsv } from "../util/csv.ts";
import { quote, withErrorContext } from "../util/errors.ts";
import { parseJsonLine, validate } from "../util/validate.ts";
import { nameSchema } from "./trace-jsonl/schema.ts";

export type PromptLine = Prompt & { text: string; line: number };

const promptSchema = z.object({ id: nameSchema, text: z.string(), family: z.nullish(z.string()) });

/** A header row anywhere near the start, since a title may stand above it. */
const HEADER = /^(?=(.*[,;\t|])? *"?id"? *([,;\t|]|$))(.*[,;\t|])? *"?text"? *([,;\t|]|$)/im;

function splitRecords(name: string, content: string): { line: number; read: () => unknown }[] {
  if (/\.[ct]sv$/i.test(name) || /^\s*"?id"?\s*[,;\t|]/i.test(content) || HEADER.test(content.slice(0, 2000)))
    return readCsv(content, ["id", "text"]).map(({ line, cells }) => ({ line, read: () => cells }));
  const isJson = /\.(nd)?jsonl?$/i.test(name) || /^\s*\{\s*"/.test(content);
  return content
    .split(/\r\n?|\n/)
    .map((text, i) => ({ text: text.trim(), line: i + 1 }))
    .filter(({ text }) => text)
    .map(({ text, line }, i) => ({
      line,
      read: () => (isJson ? parseJsonLine(text) : { id: `prompt-${`${i + 1}`.padStart(3, "0")}`, text }),
    }));
}

/** A prompts file: JSONL or CSV with `id`, `text` and perhaps `family`, or plain text with one prompt a line. */
export function readPrompts(name: string, content: string): PromptLine[] {
  const prompts = new Map<string, PromptLine>();
  for (const { line, read } of splitRecords(name, content)) {
    withErrorContext(`line ${line}`, () => {
      const { id, text, family } = validate(promptSchema, read());
      if (prompts.has(id))
        throw new Error(`duplicate prompt id ${quote(id)}, first seen at line ${prompts.get(id)?.line}`);
      prompts.set(id, { id, text: checkPromptText(text), family: family || undefined, line });
    });
  }
  if (prompts.size === 0) throw new Error("the file holds no prompt");
  return [...prompts.values()];
}
