import { measurePrompts } from "../measure-prompts.ts";
import type { Study } from "../reader.ts";
import { summarizePrompts } from "../summaries.ts";
import { tabulateTokens, writeTokenLines } from "../token-table.ts";

const GENERATORS = { measurePrompts, summarizePrompts, tabulateTokens, writeTokenLines };
type Generators = typeof GENERATORS;

export type JobName = keyof Generators;
/** What a job takes after the study. */
export type JobSettings<Name extends JobName> =
  Parameters<Generators[Name]> extends [Study, ...infer Rest] ? Rest : never;
export type JobResult<Name extends JobName> =
  ReturnType<Generators[Name]> extends AsyncGenerator<infer Result> ? Result : never;

/** The work that threads can share. Each job goes through a study's prompts in order, and yields its results as it goes. */
export const JOBS: {
  [Name in JobName]: (study: Study, ...settings: JobSettings<Name>) => AsyncGenerator<JobResult<Name>>;
} = GENERATORS;
