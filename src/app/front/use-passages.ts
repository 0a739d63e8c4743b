import { keepPreviousData, useQuery } from "@tanstack/react-query";
import type { PromptEntry } from "../../study/manifest.ts";
import type { Study } from "../../study/reader.ts";
import { tracesQuery } from "../queries.ts";
import { listPassages } from "./passages.ts";

/** The last prompt's passages stay while the next ones load. */
export const usePassages = (study: Study, prompt: PromptEntry) =>
  useQuery({ ...tracesQuery(study, prompt), select: listPassages, placeholderData: keepPreviousData });
