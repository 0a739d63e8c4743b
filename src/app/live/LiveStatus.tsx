import { framingName } from "../../trace/framing.ts";
import { modelName } from "../../trace/provenance.ts";
import { quote } from "../../util/errors.ts";
import { megabytes, plural } from "../../util/format.ts";
import { useView } from "../navigation.ts";
import { canGrow, DEFAULT_LENGTH, describePick, LIVE_PREFIX, type Run } from "./state/run.ts";
import { isBusy } from "./state/state.ts";
import { live, useLive } from "./use-live.ts";
import { usePlan } from "./use-plan.ts";

const STAGES = {
  download: "Downloading the model from Hugging Face, once",
  convert: "Quantizing the model to 8 bits, once",
  load: "Loading the model into this browser",
  check: "Checking the model’s numbers on this device, once",
  compare: "Finding out whether WebGPU or wasm is faster here, once",
};

const WAITS: Record<string, string | undefined> = { measuring: "Measuring…", opening: "Opening…" };

/** What Live is busy with, while it has no run to show. */
export const describeWait = (status: string) => WAITS[status] ?? "Reading the prompt…";

export function Loading() {
  const progress = useLive((state) => state.progress);
  const counting = progress && progress.total > 0 && !(progress.stage === "load" && progress.done >= progress.total);
  const waiting = progress?.total === 0 ? STAGES[progress.stage] : "Starting the model";
  return (
    <>
      <progress aria-label="Loading the model" value={counting ? progress.done : undefined} max={progress?.total} />
      {counting
        ? `${STAGES[progress.stage]}: ${megabytes(progress.done)} of ${megabytes(progress.total)}`
        : `${waiting}…`}
      <button type="button" className="link" onClick={() => live.stop()}>
        Cancel
      </button>
    </>
  );
}

/** What the next run will use. */
function Plan() {
  const { entry, menu, device, error } = usePlan();
  const chosen = useView((view) => view.model);
  const seed = useLive((state) => state.seed);
  const length = useLive((state) => state.maxNewTokens);
  const framing = useLive((state) => state.framing);
  if (error && !menu) return "The list of models could not be fetched. Generate tries again.";
  if (!menu) return null;
  if (!entry && chosen) return `This site does not list the model ${quote(chosen)}. Choose another under More.`;
  if (!entry) return "No model is chosen. Recordings play without one.";
  const parts = [
    modelName({ ...entry, device }),
    seed !== undefined && `seed ${seed}`,
    length !== DEFAULT_LENGTH && `up to ${plural(length, "token")}`,
    framingName(framing),
  ];
  const first = entry.downloadBytes ? `. The first run downloads ${megabytes(entry.downloadBytes)}.` : "";
  return parts.filter(Boolean).join(" · ") + first;
}

/** What is on screen, in a word. A recording says so at all times. */
export function useStateWord(run: Run): string {
  return useLive(({ status, shown }) => {
    if (status === "scoring") return "Reading";
    if (status === "writing") return "Writing";
    if (run.traces.every((trace) => trace.origin === "supplied")) return "Supplied, not sampled";
    // Whatever Live did not write itself is a recording, also once it has been through a file.
    if (!run.key || !run.prompt.id.startsWith(LIVE_PREFIX)) return "Recording";
    if (shown !== undefined) return "Replay";
    if (!run.traces.some(canGrow)) return "Finished";
    return status === "paused" ? "Paused" : "Stopped";
  });
}

function Summary({ run }: { run: Run }) {
  const draft = useLive((state) => state.draft);
  const speed = useLive((state) => state.speed);
  const [{ provenance, origin }] = run.traces;
  const parts = [
    modelName(provenance),
    speed && provenance.device === "wasm" && plural(speed.threads, "thread"),
    origin === "sampled" && provenance.seed !== undefined && `seed ${provenance.seed}`,
    speed?.tokensPerSecond && `${speed.tokensPerSecond.toPrecision(3)} tokens/s`,
    describePick(run),
    run.prompt.text && draft !== run.prompt.text && `for ${quote(run.prompt.text)}`,
  ];
  return (
    <>
      <b>{useStateWord(run)}</b>
      {parts.filter(Boolean).join(" · ")}
    </>
  );
}

export function LiveStatus() {
  const status = useLive((state) => state.status);
  const run = useLive((state) => state.run);
  const busy = useLive(isBusy);
  return (
    <p className="live-status" role="status" aria-busy={busy}>
      {status === "loading" ? (
        <Loading />
      ) : run ? (
        <Summary run={run} />
      ) : busy ? (
        <b>{describeWait(status)}</b>
      ) : (
        <Plan />
      )}
    </p>
  );
}
