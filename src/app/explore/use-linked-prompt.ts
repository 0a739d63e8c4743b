import { openingPrompt } from "../../study/manifest.ts";
import type { Study } from "../../study/reader.ts";
import { useView } from "../navigation.ts";

/** The prompt that the URL names, or the study's opening one. There is none if the study lacks that `id`. */
export function useLinkedPrompt({ manifest }: Study) {
  const id = useView((view) => view.prompt);
  const prompt = id === undefined ? openingPrompt(manifest) : manifest.prompts.find((entry) => entry.id === id);
  return { id: id ?? "", prompt };
}
