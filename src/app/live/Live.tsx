import "./live.css";
import { useEffect } from "react";
import { readFraming } from "../../trace/framing.ts";
import type { Trace } from "../../trace/trace.ts";
import { replaceView, useView } from "../navigation.ts";
import { fetchOpenStudy } from "../queries.ts";
import { Caveats } from "../reading/Caveats.tsx";
import { Reader } from "../reading/Reader.tsx";
import { useKeys } from "../reading/use-token-keys.ts";
import { DeleteButton } from "../ui/DeleteButton.tsx";
import { Faults } from "./Faults.tsx";
import { LaneName } from "./LaneName.tsx";
import { LiveForm } from "./LiveForm.tsx";
import { LiveStatus } from "./LiveStatus.tsx";
import { LiveTools } from "./LiveTools.tsx";
import { OfferLists } from "./OfferLists.tsx";
import { listGrowing, type Run, runLength, tokenLimit } from "./state/run.ts";
import { live, useLive } from "./use-live.ts";
import { type Offer, useOffers } from "./use-offers.ts";
import { useStage } from "./use-stage.ts";

const heading = (trace: Trace) => <LaneName trace={trace} />;
const headingWithDelete = (trace: Trace) => (
  <>
    {heading(trace)}
    {trace.parent && (
      <span className="delete-branch">
        <DeleteButton
          name={`the branch from token ${trace.parent.position + 1}`}
          onDelete={() => live.deleteBranch(trace.id)}
        />
      </span>
    )}
  </>
);
const take = (offer: Offer) => offer.take();

function EmptyState() {
  return <OfferLists lists={useOffers(useLive((state) => state.draft))} onTake={take} />;
}

function RunReader({ run }: { run: Run }) {
  const { traces, followed, pace } = useStage(run);
  const span = Math.max(runLength(run), ...listGrowing(run).map(tokenLimit));
  const onBranch = run.key && run.prompt.text !== undefined ? live.branch : undefined;
  return (
    <Reader
      traces={traces}
      recorded={run.traces}
      vocabulary={run.vocabulary}
      fallback={{ trace: followed, position: traces[followed].steps.length - 1 }}
      live={{ span, pace, heading: run.key ? headingWithDelete : heading, onBranch }}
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
        if (draft) live.configure({ draft, framing: readFraming(manifest.provenance[0] ?? {}), scoring: false });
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
  useKeys({ PageDown: () => live.step(1), PageUp: () => live.step(-1) });
  return (
    <>
      <h1 className="unseen">Live</h1>
      <LiveForm />
      <LiveTools />
      <LiveStatus />
      <Faults onTake={take} />
      {run && <Caveats traces={run.traces} />}
      {run ? <RunReader run={run} /> : !loading && <EmptyState />}
    </>
  );
}
