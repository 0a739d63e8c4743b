import "./live.css";
import { useEffect, useMemo } from "react";
import type { Trace } from "../../trace/trace.ts";
import { replaceView, useView } from "../navigation.ts";
import { fetchOpenStudy } from "../queries.ts";
import { Caveats } from "../reading/Caveats.tsx";
import { Reader } from "../reading/Reader.tsx";
import { EmptyState } from "./EmptyState.tsx";
import { Faults } from "./Faults.tsx";
import { LaneHeat } from "./LaneHeat.tsx";
import { LiveForm } from "./LiveForm.tsx";
import { LiveStatus } from "./LiveStatus.tsx";
import { LiveTools } from "./LiveTools.tsx";
import { type Run, tokenLimit } from "./state/run.ts";
import { live, useLive } from "./use-live.ts";
import { useStage } from "./use-stage.ts";

const heading = (trace: Trace) => <LaneHeat trace={trace} />;

function RunReader({ run }: { run: Run }) {
  const { traces, followed, pace } = useStage(run);
  const span = useMemo(
    () =>
      Math.max(
        ...run.traces.map((trace) =>
          trace.end && trace.end !== "stopped" ? trace.steps.length : Math.max(trace.steps.length, tokenLimit(trace)),
        ),
      ),
    [run],
  );
  const branches = run.key !== undefined && run.prompt.text !== undefined;
  return (
    <Reader
      traces={traces}
      vocabulary={run.vocabulary}
      fallback={{ trace: followed, position: traces[followed].steps.length - 1 }}
      live={{ span, pace, heading, onBranch: branches ? live.branch : undefined }}
    />
  );
}

/** A link may name a prompt of the study, to be run live. */
function useLinkedPrompt(): void {
  const id = useView((view) => view.prompt);
  useEffect(() => {
    if (id === undefined) return;
    fetchOpenStudy().then(
      ({ manifest }) => {
        const draft = manifest.prompts.find((prompt) => prompt.id === id)?.text;
        // Left in the address, it would replace whatever is typed later.
        if (useView.getState().route === "live") replaceView({ prompt: undefined });
        if (draft) live.configure({ draft, scoring: false });
        else live.warn("The link names a prompt that this study does not have.");
      },
      () => live.warn("The link names a prompt of a study that could not be opened."),
    );
  }, [id]);
}

export default function Live() {
  const run = useLive((state) => state.run);
  const loading = useLive((state) => state.status === "loading");
  useLinkedPrompt();
  return (
    <>
      <h1 className="unseen">Live</h1>
      <LiveForm />
      <LiveTools />
      <LiveStatus />
      <Faults />
      {run && <Caveats traces={run.traces} />}
      {run ? <RunReader run={run} /> : !loading && <EmptyState />}
    </>
  );
}
