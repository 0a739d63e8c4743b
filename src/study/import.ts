import { at, located, quote } from "../core/errors.ts";
import type { Prompt, Trace } from "../core/trace.ts";
import { type ReadOptions, readTraceLine } from "./jsonl/read.ts";
import { linesOf } from "./lines.ts";
import type { Manifest } from "./manifest.ts";
import { type StudyStore, StudyWriter } from "./writer.ts";

export interface InputFile {
  name: string;
  open(): AsyncIterable<Uint8Array> | Iterable<Uint8Array>;
}

/** What two traces say of their prompt, put together. */
function mergePrompt(known: Prompt | undefined, prompt: Prompt): Prompt {
  for (const field of ["text", "family"] as const) {
    if (known?.[field] && prompt[field] && known[field] !== prompt[field]) {
      throw new Error(`prompt ${quote(prompt.id)} had another ${field} on an earlier line`);
    }
  }
  return { id: prompt.id, text: known?.text ?? prompt.text, family: known?.family ?? prompt.family };
}

/** Streams trace JSONL into a new study, holding one prompt's traces at a time. */
export async function importTraces(files: InputFile[], store: StudyStore, options: ReadOptions): Promise<Manifest> {
  const writer = new StudyWriter(store);
  const prompts = new Map<string, Prompt>();
  const places = new Map<string, string>();
  const parents = new Map<string, string>();
  let pending: Trace[] = [];

  async function flush(): Promise<void> {
    const prompt = prompts.get(pending[0]?.promptId);
    if (prompt) await writer.add(prompt, pending);
    pending = [];
  }

  function read(line: string, place: string): Trace {
    const { prompt, trace } = readTraceLine(line, options);
    if (places.has(trace.id))
      throw new Error(`duplicate trace ${quote(trace.id)}, first seen at ${places.get(trace.id)}`);
    places.set(trace.id, place);
    if (trace.parent) parents.set(trace.parent.id, place);
    prompts.set(prompt.id, mergePrompt(prompts.get(prompt.id), prompt));
    return trace;
  }

  for (const file of files) {
    const before = places.size;
    try {
      for await (const { number, text } of linesOf(file.open())) {
        const trace = at(`line ${number}`, () => read(text, `${file.name}, line ${number}`));
        if (trace.promptId !== pending[0]?.promptId) await flush();
        pending.push(trace);
      }
      if (places.size === before) throw new Error("the file holds no trace");
    } catch (error) {
      throw located(file.name, error);
    }
  }
  for (const [id, place] of parents)
    if (!places.has(id)) throw new Error(`${place}: its parent ${quote(id)} is in none of the files`);
  await flush();
  await writer.setVocabulary(options.vocabulary);
  return writer.finish();
}
