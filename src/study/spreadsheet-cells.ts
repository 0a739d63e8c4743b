// Reads cells that a spreadsheet has taken for numbers or dates, and has saved in its own way.
import { group } from "d3-array";
import type { TraceSummary } from "../metrics/summary.ts";

/** A number with a decimal point or a decimal comma. NaN for anything else. */
export function parseNumber(cell: string): number {
  const plain = cell.replace(",", ".").replace("−", "-");
  return /^[+-]?\d*\.?\d+(e[+-]?\d\d?)?$/i.test(plain) ? Number(plain) : Number.NaN;
}

const NUMERAL = /^[+-]?\d*[.,]?\d+(e[+-]?\d+)?$/i;
const GROUPED = /^\d{1,3}([,. ]\d{3}){2,}$/;
const OVERFLOW = /^(inf|#NUM!|1[.,](79\d*|80?)e\+308)$/i;

/** The number that a spreadsheet sees in a cell, of any size. */
function readNumeral(cell: string): number {
  if (OVERFLOW.test(cell)) return Number.POSITIVE_INFINITY;
  if (GROUPED.test(cell)) return Number(cell.replace(/\D/g, ""));
  return NUMERAL.test(cell) ? Number(cell.replace(",", ".")) : Number.NaN;
}

/** Whether a cell holds this text, or the number that it looks like, of which a spreadsheet keeps three digits or more. */
export function holdsText(cell: string, text: string): boolean {
  if (cell === text) return true;
  const [saved, meant] = [readNumeral(cell), readNumeral(text)];
  const isRounded = /e/i.test(cell) || text.length > 11;
  return saved === meant || (isRounded && Math.abs(saved / meant - 1) < 0.005);
}

const DATE = /^(\d[-\d./:% ]*( [AP]M)?|\d\d?[-./ ]+\p{L}{3,4}[-\d./ ]*|\p{L}{3,4}[-./ ]+\d\d(\d\d)?)$/u;
/** A spreadsheet writes these in capitals, and in its user's language. */
const TRUTH_VALUE = /^([Tt]rue|[Ff]alse|\p{Lu}{4,9})$/u;

export const looksConverted = (cell: string) => [NUMERAL, GROUPED, DATE, TRUTH_VALUE].some((form) => form.test(cell));

/**
 * Gives a function from a cell to the id that it held before a spreadsheet turned `001` into `1`, or `1-2` into a date.
 * The row's `response` hash tells which id that was; without one, only an equal number does.
 */
export function restoreIds(summaries: TraceSummary[], column: "prompt_id" | "trace_id") {
  const convertible = summaries.filter((trace) => looksConverted(trace[column]));
  const byId = group(convertible, (trace) => trace[column]);
  const byNumber = group(convertible, (trace) => readNumeral(trace[column]));
  const byResponse = group(convertible, ({ response }) => (NUMERAL.test(response) ? "" : response));

  return (cell: string, response: string): string => {
    if (!looksConverted(cell)) return cell;
    const hasText = (trace: TraceSummary) => !response || holdsText(response, trace.response);
    if (byId.get(cell)?.some(hasText)) return cell;
    const number = readNumeral(cell);
    const equal = Number.isNaN(number) ? [] : byNumber.get(number);
    const ids = ((response ? (byResponse.get(response) ?? byResponse.get("")) : equal) ?? [])
      .filter(hasText)
      .map((trace) => trace[column])
      .filter((id) => (NUMERAL.test(id) ? holdsText(cell, id) : !byId.has(cell)));
    return new Set(ids).size === 1 ? ids[0] : cell;
  };
}
