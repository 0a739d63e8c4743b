// Finds the trace that a row of rankings means.
import { group } from "d3-array";
import type { TraceSummary } from "../metrics/summary.ts";
import { roundFloat32 } from "../trace/condition.ts";
import { quote } from "../util/errors.ts";
import { StaleRow, UnclearRow } from "./rater-file.ts";
import { holdsText } from "./spreadsheet-cells.ts";

/** A row names its trace by the id, or by the prompt and the temperature. It may also have the hash of the text. */
interface TraceName {
  trace_id?: string;
  prompt_id?: string;
  temperature?: number;
  response: string;
}

type Named = Required<TraceName>;

/** Whether the id says no more than the prompt and the temperature do. */
export const hasPlainId = ({ trace_id, prompt_id, temperature }: Named) => trace_id === `${prompt_id}@${temperature}`;

export const nameTrace = ({ trace_id, prompt_id, temperature, response }: Named) => ({
  trace_id,
  prompt_id,
  temperature,
  response,
});

/** Earlier releases put a trace whose cuts change on ballots, which must still be read. */
const mayBeRanked = ({ left_out }: TraceSummary) => !left_out || left_out === "changed";

export class RankedTraces {
  readonly temperatures: Set<number>;
  private readonly byId: Map<string, TraceSummary>;
  private readonly byPrompt: Map<string, TraceSummary[]>;

  constructor(
    summaries: TraceSummary[],
    private readonly options: { firstStandsForAll?: boolean } = {},
  ) {
    this.temperatures = new Set(summaries.filter(mayBeRanked).map(({ temperature }) => temperature));
    this.byId = new Map(summaries.map((summary) => [summary.trace_id, summary]));
    this.byPrompt = group(summaries, ({ prompt_id }) => prompt_id);
  }

  /** The trace of this name that has this very text, if the study has one. */
  match(name: TraceName): TraceSummary | undefined {
    const same = this.list(name).filter(({ response }) => holdsText(name.response, response));
    // Two traces may share a text. A row that Thermoscope wrote without an id then means the plain one, or else the first.
    return same.find(hasPlainId) ?? same[0];
  }

  /** The temperature at which a prompt has this very text, if there is just one. */
  findTemperature(promptId: string, response: string): number | undefined {
    const same = this.byPrompt.get(promptId)?.filter((trace) => holdsText(response, trace.response));
    return same?.length === 1 ? same[0].temperature : undefined;
  }

  /** The whole name of the trace that a row means. It throws where that is unclear, or the study has no such trace. */
  resolve(name: TraceName): Named {
    const { trace_id, prompt_id = "", temperature = Number.NaN, response } = name;
    if (trace_id) this.checkId(trace_id, name);
    else this.checkPlace(name);
    const fitting = response ? [this.match(name) ?? []].flat() : this.list(name);
    if (fitting.length > 1) {
      const ids = fitting.slice(0, 3).map((trace) => quote(trace.trace_id));
      throw new UnclearRow(
        `prompt ${quote(prompt_id)} has ${fitting.length} traces at temperature ${temperature}; add a trace_id column that says which, such as ${ids.join(" or ")}`,
      );
    }
    if (fitting.length > 0) return nameTrace(fitting[0]);
    if (response) throw new StaleRow("this ballot was cast on another text");
    // A prompt that lacks one of the study's traces is left out of the analysis, which is no fault of the file.
    return { trace_id: "", prompt_id, temperature, response };
  }

  private checkPlace({ prompt_id, temperature }: TraceName): void {
    if (!prompt_id || temperature === undefined) {
      throw new Error("no trace is named; give a trace_id, or a prompt_id and a temperature");
    }
    if (!this.byPrompt.has(prompt_id)) throw new Error(`the study has no prompt ${quote(prompt_id)}`);
    if (!this.temperatures.has(roundFloat32(temperature)))
      throw new Error(`the study has no temperature ${temperature}`);
  }

  private checkId(id: string, { prompt_id, temperature }: TraceName): void {
    const trace = this.byId.get(id);
    if (!trace) throw new Error(`the study has no trace ${quote(id)}`);
    if (prompt_id && prompt_id !== trace.prompt_id) {
      throw new Error(`trace ${quote(id)} is of prompt ${quote(trace.prompt_id)}, not ${quote(prompt_id)}`);
    }
    if (temperature !== undefined && roundFloat32(temperature) !== roundFloat32(trace.temperature)) {
      throw new Error(`trace ${quote(id)} is at temperature ${trace.temperature}, not ${temperature}`);
    }
  }

  /** The traces that a name fits, whatever their text. Without a hash, a temperature stands first for its samples. */
  private list({ trace_id, prompt_id = "", temperature = Number.NaN, response }: TraceName): TraceSummary[] {
    if (trace_id) return [this.byId.get(trace_id) ?? []].flat();
    const own = this.byPrompt.get(prompt_id) ?? [];
    const there = own.filter(
      (trace) => mayBeRanked(trace) && roundFloat32(trace.temperature) === roundFloat32(temperature),
    );
    if (this.options.firstStandsForAll && !response) return there.slice(0, 1);
    const samples = there.filter(({ left_out }) => !left_out);
    return response || samples.length === 0 ? there : samples;
  }
}
