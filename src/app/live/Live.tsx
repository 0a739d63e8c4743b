import "./live.css";
import "./menus.css";
import "./invitation.css";
import type { Trace } from "../../trace/trace.ts";
import { Caveats } from "../reading/Caveats.tsx";
import { Reader } from "../reading/Reader.tsx";
import { TokenLinks } from "../share/TokenLinks.tsx";
import { DeleteButton } from "../ui/DeleteButton.tsx";
import { useKeys } from "../ui/use-keys.ts";
import type { View } from "../url.ts";
import { Faults } from "./Faults.tsx";
import { Invitation, Welcome } from "./Invitation.tsx";
import { LaneName } from "./LaneName.tsx";
import { LinkedRun } from "./LinkedRun.tsx";
import { LiveForm } from "./LiveForm.tsx";
import { LiveStatus } from "./LiveStatus.tsx";
import { MoreMenu } from "./MoreMenu.tsx";
import { RunLinks, SaveRun } from "./RunLinks.tsx";
import { SamplerMenu } from "./SamplerMenu.tsx";
import { listGrowing, type Run, runLength, tokenLimit } from "./state/run.ts";
import { isBusy } from "./state/state.ts";
import { Transport } from "./Transport.tsx";
import { live, useLive } from "./use-live.ts";
import type { Offer } from "./use-offers.ts";
import { useSpaceKey } from "./use-space-key.ts";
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

function RunReader({ run }: { run: Run }) {
  const { traces, followed, pace } = useStage(run);
  const span = Math.max(runLength(run), ...listGrowing(run).map(tokenLimit));
  const onBranch = run.key && run.prompt.text !== undefined ? live.branch : undefined;
  const links = (token: Partial<View>) =>
    run.key ? (
      <RunLinks run={run} />
    ) : (
      <TokenLinks token={{ ...token, study: run.study, prompt: run.prompt.id }}>
        <SaveRun run={run} />
      </TokenLinks>
    );
  return (
    <Reader
      promptText={run.prompt.text}
      links={links}
      traces={traces}
      recorded={run.traces}
      vocabulary={run.vocabulary}
      fallback={{ trace: followed, position: traces[followed].steps.length - 1 }}
      live={{ span, pace, heading: run.key ? headingWithDelete : heading, onBranch }}
    />
  );
}

export default function Live() {
  const run = useLive((state) => state.run);
  const busy = useLive(isBusy);
  const loading = useLive((state) => state.status === "loading");
  useSpaceKey();
  useKeys({ PageDown: () => live.step(1), PageUp: () => live.step(-1) });
  return (
    <div className={run ? "live" : "live empty"}>
      <div className="live-controls">
        {run ? <h1 className="unseen">Live</h1> : <Welcome />}
        <LiveForm />
        <div className="menus">
          <SamplerMenu />
          <MoreMenu />
        </div>
        <div className="run-buttons">
          {run && <Transport />}
          {busy && !loading && (
            <button type="button" className="quiet" onClick={() => live.stop()}>
              Stop
            </button>
          )}
        </div>
        <LiveStatus />
      </div>
      <LinkedRun />
      <Faults onTake={take} />
      {run && <Caveats traces={run.traces} />}
      {run ? <RunReader run={run} /> : !loading && <Invitation />}
    </div>
  );
}
