// What Explore's columns can show of a prompt, and which of that they do.
import { groups, least, max } from "d3";
import { type Condition, conditionName, listSamples } from "../../trace/condition.ts";
import { arePlain, distinctConditions, groupBySetup, setupName, shortId } from "../../trace/setups.ts";
import { PAPER_TEMPERATURES, type Trace } from "../../trace/trace.ts";
import { MOST_LANES } from "../url.ts";

/** A prompt's samples under one condition, or one trace that is no sample. */
export interface Recording {
  /** As the URL has it. */
  id: string;
  name: string;
  temperature: number;
  condition?: Condition;
  /** The name of its setup. */
  group: string;
  samples: { trace: Trace; sample: number }[];
}

export interface Column {
  recording: Recording;
  trace: Trace;
  sample: number;
}

/** Whether it is a supplied text whose id came with it, and says more than its prompt and temperature. */
const hasOwnName = ({ origin, id, promptId }: Trace) => origin === "supplied" && !id.startsWith(`${promptId}@`);

/** By setup and then coolest first, and last those that are no samples. */
export function listRecordings(traces: Trace[], studyConditions: Condition[] = []): Recording[] {
  const samples = listSamples(traces);
  const among = distinctConditions([...studyConditions, ...samples.map(({ condition }) => condition)]);
  const recordings = groups(samples, ({ condition }) => condition.id).map(([, own]): Recording => {
    const [{ condition }] = own;
    const names = { id: shortId(condition, among), name: conditionName(condition, among) };
    return {
      ...names,
      temperature: condition.sampler.temperature,
      condition,
      group: setupName(condition, among),
      samples: own,
    };
  });
  const sampled = new Set(samples.map(({ trace }) => trace));
  const others = traces
    .filter((trace) => !sampled.has(trace))
    .map((trace): Recording => {
      const { id, temperature } = trace;
      const name = [hasOwnName(trace) && id, `T = ${temperature}`].filter(Boolean).join(", ");
      return {
        id,
        name,
        temperature,
        group: hasOwnName(trace) ? "supplied texts" : "other traces",
        samples: [{ trace, sample: 0 }],
      };
    });
  return [...recordings, ...others];
}

const listConditions = (recordings: Recording[]) => recordings.flatMap(({ condition }) => condition ?? []);

/** Whether there are too many to show all at once. */
export const areCrowded = (recordings: Recording[]) =>
  recordings.filter(({ condition, samples }) => condition || hasOwnName(samples[0].trace)).length > MOST_LANES;

export const hasRepeats = (items: unknown[]) => new Set(items).size < items.length;

/** Whether a temperature says which is which. */
export const arePlainSamples = (recordings: Recording[]) =>
  recordings.every(({ condition }) => condition) && arePlain(listConditions(recordings));

/** The first sample at each temperature of the first setup, for where a few traces must stand for a prompt. */
export function pickPlainest(traces: Trace[]): Trace[] {
  const recordings = listRecordings(traces);
  const [setup] = groupBySetup(listConditions(recordings));
  return setup
    ? recordings.flatMap(({ condition, samples }) => (condition && setup.includes(condition) ? samples[0].trace : []))
    : traces;
}

/**
 * At most so many of a prompt's traces, to play side by side. Of more, it is each condition's first sample, and if need
 * be only the hottest of several setups, or an even spread.
 */
export function pickLanes(traces: Trace[], most: number): Trace[] {
  if (traces.length <= most) return traces;
  const firsts = listRecordings(traces).map(({ samples }) => samples[0].trace);
  const top = max(firsts, ({ temperature }) => temperature);
  const hottest = firsts.filter(({ temperature }) => temperature === top);
  const lanes = firsts.length > most && hottest.length > 1 ? hottest : firsts;
  const stride = Math.ceil(lanes.length / most);
  return lanes.filter((_, i) => i % stride === 0);
}

export interface Asked {
  /** By column: a recording's id, or a temperature to come near. A recording that is named again shows another sample. */
  names?: string[];
  samples?: number[];
  /** The id of a trace that must be among them. */
  trace?: string;
}

/** Three recordings: those that are named, and in the other columns, the nearest to the paper's in the first setup. */
function chooseThree(recordings: Recording[], names: string[], needed?: Recording): Recording[] {
  const distance = (one: Recording, temperature: number) => Math.abs(one.temperature - temperature);
  const named = PAPER_TEMPERATURES.map((_, i) => {
    const earlier = names.slice(0, i).filter((name) => name === names[i]).length;
    return recordings.find(({ id, samples }) => id === names[i] && samples.length > earlier);
  });
  const shown: Recording[] = [];
  for (const [i, usual] of PAPER_TEMPERATURES.entries()) {
    const free = recordings.filter((one) => !shown.includes(one) && !named.includes(one));
    const alike = free.filter(({ group }) => group === free[0].group);
    const recording = named[i] ?? least(alike, (one) => distance(one, Number(names[i]) || usual));
    if (recording) shown.push(recording);
  }
  if (!needed || shown.includes(needed)) return shown;
  const nearest = least(shown, (one) => distance(one, needed.temperature));
  return shown.with(shown.lastIndexOf(nearest ?? needed), needed);
}

/** A few traces each have a column. Of more, a column shows one sample of a recording. */
export function arrangeColumns(recordings: Recording[], { names = [], samples = [], trace }: Asked): Column[] {
  const isNeeded = (sample: { trace: Trace }) => sample.trace.id === trace;
  const coolestFirst = recordings.toSorted((a, b) => a.temperature - b.temperature);
  const all = coolestFirst.flatMap((recording) => recording.samples.map((sample) => ({ ...sample, recording })));
  if (all.length <= MOST_LANES) return all;
  const isChoice = areCrowded(recordings) || hasRepeats(names);
  const shown = isChoice ? chooseThree(recordings, names, all.find(isNeeded)?.recording) : coolestFirst;
  const columns: Column[] = [];
  for (const [i, recording] of shown.entries()) {
    const free = recording.samples.filter((one) => !columns.some((column) => column.trace === one.trace));
    columns.push({ ...(free.find(({ sample }) => sample === samples[i]) ?? free[0]), recording });
  }
  const needed = all.find(isNeeded);
  return !needed || columns.some(isNeeded) ? columns : columns.with(shown.indexOf(needed.recording), needed);
}
