import type { PromptEntry } from "../../study/manifest.ts";
import { holdsWords } from "../../util/strings.ts";

/** The prompts of a family (or of all, for "") that hold every word of `search`. */
export function matchingPrompts(prompts: PromptEntry[], search: string, family: string): PromptEntry[] {
  const matches = holdsWords(search);
  return prompts.filter(
    (prompt) => (!family || prompt.family === family) && matches(`${prompt.id} ${prompt.text ?? ""}`),
  );
}
