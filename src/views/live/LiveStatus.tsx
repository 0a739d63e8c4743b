import { useEffect, useState } from "react";
import { quote } from "../../core/errors.ts";
import { megabytes, plural } from "../../core/format.ts";
import { type ByteProgress, LIVE_MODEL } from "../../core/model-card.ts";
import { type Run, useLive } from "../../state/live.ts";
import { type LiveDevice, pickDevice } from "../../state/model-worker.ts";
import { isLiveModel, listModels } from "../../state/models.ts";
import { useView } from "../../state/navigation.ts";
import { traceLine } from "../../study/jsonl/write.ts";
import { download } from "../shell/download.ts";
import { modelName } from "../shell/model-name.ts";

const STAGES = {
  download: "Downloading the model from Hugging Face, once",
  convert: "Quantizing it to 8 bits, once",
  load: "Loading it into this browser",
};

function Loading({ progress }: { progress?: ByteProgress }) {
  const starting = progress?.stage === "load" && progress.done >= progress.total;
  if (!progress || starting) {
    return (
      <>
        <progress aria-label="Loading the model" /> Starting the model{starting && `, ${megabytes(progress.total)}`}…
      </>
    );
  }
  return (
    <>
      <progress aria-label="Loading the model" value={progress.done} max={progress.total} /> {STAGES[progress.stage]}:{" "}
      {megabytes(progress.done)} of {megabytes(progress.total)}
    </>
  );
}

/** What the next run will use. */
function Plan() {
  const choice = useView((view) => view.device);
  const model = useView((view) => view.model);
  const [device, setDevice] = useState<LiveDevice>();
  useEffect(() => {
    pickDevice(choice).then(setDevice, () => setDevice(undefined));
  }, [choice]);
  const [unprepared, setUnprepared] = useState(false);
  useEffect(() => {
    listModels().then(
      (cards) => setUnprepared(!cards.some(isLiveModel)),
      () => {},
    );
  }, []);
  if (model) return modelName({ model, device });
  return `${modelName({ model: LIVE_MODEL, dtype: "q8", device })}${unprepared ? ". The first run downloads about 270 MB." : ""}`;
}

function save({ prompt, traces, vocabulary }: Run): void {
  download(`thermoscope-${prompt.id}.jsonl`, new Blob(traces.map((trace) => traceLine(prompt, trace, vocabulary))));
}

function Summary({ run, writing }: { run: Run; writing: boolean }) {
  const draft = useLive((state) => state.draft);
  const parts = [
    modelName({ ...run.card, device: run.device }),
    run.device === "wasm" && plural(run.threads, "thread"),
    `seed ${run.seed}`,
    `${run.tokensPerSecond?.toPrecision(3)} tokens/s`,
  ];
  return (
    <>
      <b>{writing ? "Writing" : run.traces.some((trace) => trace.end === "stopped") ? "Stopped" : "Finished"}</b>
      {parts.filter(Boolean).join(" · ")}
      {draft !== run.prompt.text && ` · for ${quote(run.prompt.text ?? "")}`}
      {!writing && (
        <button type="button" className="link" onClick={() => save(run)}>
          Save as trace JSONL
        </button>
      )}
    </>
  );
}

export function LiveStatus() {
  const { status, progress, run } = useLive();
  return (
    <p className="live-status" role="status" aria-busy={status !== "idle"}>
      {status === "loading" ? (
        <Loading progress={progress} />
      ) : run ? (
        <Summary run={run} writing={status === "writing"} />
      ) : (
        <Plan />
      )}
    </p>
  );
}
