import { en } from "zod/locales";
import * as z from "zod/mini";
import { withErrorContext } from "./errors.ts";

const english = en().localeError;

/** Checks `value` against `schema`, or throws one line that names the first bad field. */
export function validate<T>(schema: z.ZodMiniType<T>, value: unknown): T {
  const result = z.safeParse(schema, value, {
    error: (issue) => (issue.input === undefined ? "missing" : english(issue)),
  });
  if (result.success) return result.data;
  const { path, message } = result.error.issues[0];
  const cause = message.replace("Invalid input: ", "");
  throw new Error(path.length ? `"${path.join(".")}": ${cause}` : cause);
}

/** A line of a JSONL file. */
export function parseJsonLine(text: string): unknown {
  if (/^\s*(\[|\{\s*$)/.test(text))
    throw new Error("this starts a JSON array or an indented document, but one object a line is needed");
  return parseJson(text);
}

export function parseJson(text: string): unknown {
  return withErrorContext("not valid JSON, or cut short", () => JSON.parse(text));
}
