import { generate, LIVE_TEMPERATURES, useLive } from "../../state/live.ts";
import { Reader } from "../reading/Reader.tsx";
import { Notice } from "../shell/Notice.tsx";
import { LiveForm } from "./LiveForm.tsx";
import { LiveStatus } from "./LiveStatus.tsx";

const EXAMPLES = [
  "List creative uses for a brick.",
  "Describe the last lighthouse on a planet with no sea.",
  "Continue this scene in a vivid, imaginative way: A kettle begins to whistle.",
];

function Invitation() {
  const tryOut = (draft: string) => {
    useLive.setState({ draft });
    generate();
  };
  return (
    <div className="invitation">
      <p>
        A small Llama answers three times at once, at T = {LIVE_TEMPERATURES.join(", ")}. It runs in this browser, so
        your prompt goes nowhere. Type one above, or try:
      </p>
      {EXAMPLES.map((example) => (
        <button key={example} type="button" onClick={() => tryOut(example)}>
          {example}
        </button>
      ))}
    </div>
  );
}

export function Live() {
  const run = useLive((state) => state.run);
  const status = useLive((state) => state.status);
  const error = useLive((state) => state.error);
  // Until a token is chosen, the inspector follows the newest one of the hottest trace.
  const trace = (run?.traces.length ?? 0) - 1;
  return (
    <>
      <h1 className="unseen">Live</h1>
      <LiveForm />
      <LiveStatus />
      {error && <Notice inline title={error} />}
      {run ? (
        <Reader
          traces={run.traces}
          vocabulary={run.vocabulary}
          fallback={{ trace, position: run.traces[trace].steps.length - 1 }}
          growingTo={status === "writing" ? run.traces[trace].provenance.max_new_tokens : undefined}
        />
      ) : (
        status === "idle" && <Invitation />
      )}
    </>
  );
}
