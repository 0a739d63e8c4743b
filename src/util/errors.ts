/** One line of text for anything thrown. WebAssembly can throw a bare number, the address of its exception. */
export function errorMessage(error: unknown): string {
  if (typeof error === "number") return `the runtime stopped with code ${error}, most often for lack of memory`;
  if (Object(error).name === "QuotaExceededError") return "the browser’s storage is full";
  const text = error instanceof Error ? error.message : String(error);
  return text.replace(/\s*[\r\n]+\s*/g, " ").trim();
}

/** The same error, with the place where it happened in front. */
export function addErrorContext(place: string, error: unknown): Error {
  return new Error(`${place}: ${errorMessage(error)}`, { cause: error });
}

/** Runs `work`, and names `place` in whatever it throws or is rejected with. */
export function withErrorContext<T>(place: string, work: () => T): T {
  const fail = (error: unknown) => {
    throw addErrorContext(place, error);
  };
  try {
    const result = work();
    return result instanceof Promise ? (result.catch(fail) as T) : result;
  } catch (error) {
    return fail(error);
  }
}

/** Users' text as it may stand in a one-line message. */
export function quote(text: string): string {
  return JSON.stringify(text.length > 60 ? `${text.slice(0, 60)}…` : text);
}

/** A row of a rater's file would change a judgement. The command line and the page each have a way to allow that. */
export class ChangedRow extends Error {}

export const isChangedRow = (error: unknown): boolean =>
  error instanceof ChangedRow || (error instanceof Error && isChangedRow(error.cause));
