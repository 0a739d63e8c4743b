import { LIVE_MODEL } from "../../models/card.ts";
import { reasonLeftOut } from "../../trace/condition.ts";
import { explainPrivateLink, makeAddress } from "../share/address.ts";
import { CopyField } from "../share/CopyField.tsx";
import { saveFile } from "./Runs.tsx";
import { linkRun } from "./run-link.ts";
import { LIVE_PREFIX, type Run } from "./state/run.ts";
import { live } from "./use-live.ts";
import { usePlan } from "./use-plan.ts";

function RepeatLink({ run }: { run: Run }) {
  const { menu, error } = usePlan();
  const [{ provenance }] = run.traces;
  const entry = menu?.find(({ model, dtype }) => model === provenance.model && dtype === provenance.dtype);
  if (!menu) return error && <small>There is no link, since the list of models could not be fetched.</small>;
  if (!entry) return <small>A link needs this run’s model, {provenance.model}. Choose it under More first.</small>;
  // The default is named too, so that the link outlasts a change of it.
  const model = entry.choice ?? (entry.model === LIVE_MODEL ? LIVE_MODEL : undefined);
  const notes = [
    "It fills in this run, and Generate repeats it on the same kind of device.",
    run.traces.some(reasonLeftOut) && "Branches, and changes made on the way, are only in the file.",
    explainPrivateLink(),
  ];
  return (
    <>
      <CopyField label="Link" text={makeAddress(linkRun(run, model))} />
      <small role="note">{notes.filter(Boolean).join(" ")}</small>
    </>
  );
}

export function SaveRun({ run }: { run: Run }) {
  return (
    <p>
      <button type="button" className="link" onClick={() => saveFile(live.exportRun(run))}>
        Save as trace JSONL
      </button>
    </p>
  );
}

/** A link that repeats a run of Live's own, and the run as a file. */
export function RunLinks({ run }: { run: Run }) {
  const isRepeatable = run.prompt.id.startsWith(LIVE_PREFIX) && run.traces[0].origin === "sampled";
  return (
    <section>
      <h2>Share this run</h2>
      {isRepeatable ? (
        <RepeatLink run={run} />
      ) : (
        <small role="note">A link can only repeat what Live has sampled. Send the file instead.</small>
      )}
      <SaveRun run={run} />
    </section>
  );
}
