// A file of texts to score, each with the prompt that it answers.
import * as z from "zod/mini";
import { checkPromptText, checkTemperature } from "../trace/limits.ts";
import type { Prompt } from "../trace/trace.ts";
import { quote, withErrorContext } from "../util/errors.ts";
import type { Json } from "../util/json.ts";
import { validate } from "../util/validate.ts";
import { checkLimit, mergePrompt } from "./collector.ts";
import { namePrompt, pickName } from "./prompts.ts";
import { readTable } from "./table.ts";
import { nameSchema } from "./trace-jsonl/schema.ts";

export interface SuppliedText {
  id: string;
  /** The texts of one prompt share this object. */
  prompt: Prompt & { text: string };
  text: string;
  temperature: number;
  /** Where the file has it, as in `line 3`. */
  place: string;
}

const COLUMNS = ["id", "prompt", "text", "prompt_id", "temperature", "family"];
const rowSchema = z.object({ id: nameSchema, prompt: z.string(), text: z.string() });

function readTemperature({ temperature }: Json): number {
  const given = String(temperature ?? "").trim() || "1";
  if (Number.isNaN(Number(given))) throw new Error(`"temperature": ${quote(given)} is not a number`);
  return checkTemperature(Number(given));
}

export function readTexts(name: string, content: string): SuppliedText[] {
  const rows = readTable(name, content, COLUMNS);
  if (!rows) throw new Error("it must be JSONL, or a CSV with the columns id, prompt and text");
  if (rows.length === 0) throw new Error("the file holds no text");

  const texts = new Map<string, SuppliedText>();
  const prompts = new Map<string, { prompt: SuppliedText["prompt"]; texts: number }>();
  function sharePrompt(prompt: SuppliedText["prompt"]) {
    const known = prompts.get(prompt.id) ?? { prompt, texts: 0 };
    prompts.set(prompt.id, known);
    checkLimit("prompts", prompts.size);
    withErrorContext(`prompt ${quote(prompt.id)}`, () => checkLimit("traces of one prompt", ++known.texts));
    return Object.assign(known.prompt, mergePrompt(known.prompt, prompt));
  }
  function add(cells: Json, place: string): void {
    const { id, prompt: asked, text } = validate(rowSchema, cells);
    if (texts.has(id)) throw new Error(`duplicate id ${quote(id)}, first seen at ${texts.get(id)?.place}`);
    if (!text.trim()) throw new Error("the text is empty");
    const prompt = sharePrompt({
      id: pickName(cells, ["prompt_id"]) ?? namePrompt(asked),
      text: checkPromptText(asked),
      family: pickName(cells, ["family"]),
    });
    texts.set(id, { id, prompt, text, temperature: readTemperature(cells), place });
  }
  for (const { place, read } of rows) withErrorContext(place, () => add(read(), place));
  return [...texts.values()];
}
