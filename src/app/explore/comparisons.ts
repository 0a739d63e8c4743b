// What three columns can compare, where a prompt has more traces than fit.
import { sort } from "d3";
import { activeCuts } from "../../trace/sampler.ts";
import { PAPER_TEMPERATURES } from "../../trace/trace.ts";
import { arrangeColumns, type Column, type Recording } from "./recordings.ts";

export type Comparison = "temperatures" | "samplers" | "samples";

const COLUMNS = PAPER_TEMPERATURES.length;
const countDistinct = (values: unknown[]) => new Set(values).size;

/** The one thing in which the columns differ, if there is only one. */
export function findComparison(columns: Column[]): Comparison | undefined {
  const recordings = columns.map(({ recording }) => recording);
  if (countDistinct(recordings) === 1) return "samples";
  if (countDistinct(recordings.map(({ group }) => group)) === 1) return "temperatures";
  if (countDistinct(recordings.map(({ temperature }) => temperature)) === 1) return "samplers";
}

/** The simplest three, the one to keep among them. */
function chooseSamplers(peers: Recording[], kept: Recording): Recording[] {
  const simplestFirst = sort(peers, ({ condition }) => (condition ? activeCuts(condition.sampler).length : 0));
  const others = simplestFirst.filter((one) => one !== kept).slice(0, COLUMNS - 1);
  return simplestFirst.filter((one) => one === kept || others.includes(one));
}

/** For each comparison that can fill the columns, their recordings. Each keeps the one that is being read. */
export function listComparisons(recordings: Recording[], kept: Column): Map<Comparison, Recording[]> {
  const { recording, trace } = kept;
  const alike = recordings.filter(({ group }) => group === recording.group);
  const peers = recordings.filter(({ condition, temperature }) => condition && temperature === recording.temperature);
  const temperatures = new Set(arrangeColumns(alike, { trace: trace.id }).map((column) => column.recording));
  const all: [Comparison, Recording[]][] = [
    ["temperatures", sort(temperatures, ({ temperature }) => temperature)],
    ["samplers", chooseSamplers(peers, recording)],
    ["samples", recording.samples.slice(0, COLUMNS).map(() => recording)],
  ];
  return new Map(all.filter(([, chosen]) => chosen.length >= COLUMNS));
}
