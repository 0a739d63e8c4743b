import { useEffect, useState } from "react";
import { openingPrompt, type PromptEntry } from "../../study/manifest.ts";
import type { Study } from "../../study/reader.ts";
import { modelName } from "../../trace/provenance.ts";
import { count } from "../../util/format.ts";
import { useView } from "../navigation.ts";
import { queryClient, tracesQuery, useOpenStudy, vocabularyQuery } from "../queries.ts";
import { matchingPrompts } from "../studies/matching-prompts.ts";
import { RunButton } from "./RunsMenu.tsx";
import type { Run } from "./state/run.ts";
import { live, useLive } from "./use-live.ts";
import { usePlan } from "./use-plan.ts";

const PREPARED_PROMPTS = [
  "List creative uses for a brick.",
  "Describe the last lighthouse on a planet with no sea.",
  "Continue this scene in a vivid, imaginative way: A kettle begins to whistle.",
];
const LISTED = 3;

interface InvitationProps {
  /** For a presenter, whatever is chosen waits at its first token. This is called on choosing. */
  onChoose?: () => void;
}

async function readRecording(study: Study, prompt: PromptEntry): Promise<Run> {
  const [traces, vocabulary] = await Promise.all([
    queryClient.query(tracesQuery(study, prompt)),
    queryClient.query(vocabularyQuery(study)),
  ]);
  return { prompt, traces, vocabulary };
}

function Recordings({ onChoose }: InvitationProps) {
  const study = useOpenStudy().data;
  const linked = useView((view) => view.prompt);
  const draft = useLive((state) => state.draft);
  const [search, setSearch] = useState("");
  if (!study?.manifest.prompts.length) return null;

  const { prompts, provenance } = study.manifest;
  const first = prompts.find(({ id, text }) => id === linked || text === draft) ?? openingPrompt(study.manifest);
  const matches = search
    ? matchingPrompts(prompts, search, "")
    : [...new Set([first, ...prompts.slice(1, LISTED + 1)])];
  async function play(prompt: PromptEntry): Promise<void> {
    onChoose?.();
    if ((await live.openRun(() => readRecording(study as Study, prompt), 1)) && !onChoose) live.replay();
  }
  return (
    <section>
      <h2>Play a recording</h2>
      <p>Token by token, as {modelName({ model: provenance[0]?.model })} wrote it. This needs no model.</p>
      <input
        type="search"
        aria-label="Search recordings"
        placeholder={`Search ${count(prompts.length)} recordings`}
        value={search}
        onChange={({ target }) => setSearch(target.value)}
      />
      <ul className="choices">
        {matches.slice(0, search ? 20 : LISTED).map((prompt) => (
          <li key={prompt.id}>
            <button type="button" onClick={() => play(prompt)}>
              <span dir="auto">{prompt.text ?? prompt.id}</span>
            </button>
          </li>
        ))}
        {matches.length === 0 && <li>None matches.</li>}
      </ul>
    </section>
  );
}

function Prepared({ onChoose }: InvitationProps) {
  const draft = useLive((state) => state.draft.trim());
  const runs = useLive((state) => state.savedRuns);
  useEffect(() => void live.listRuns(), []);
  function start(prompt: string): void {
    onChoose?.();
    live.configure({ draft: prompt, scoring: false });
    live.generate(onChoose && 1);
  }
  return (
    <section>
      <h2>Run a prompt live</h2>
      <p>A small Llama writes at several temperatures at once. It runs in this browser, so your prompt goes nowhere.</p>
      <ul className="choices">
        {[...new Set([...(onChoose && draft ? [draft] : []), ...PREPARED_PROMPTS])].map((prompt) => (
          <li key={prompt}>
            <button type="button" onClick={() => start(prompt)}>
              <span dir="auto">{prompt}</span>
            </button>
          </li>
        ))}
      </ul>
      {runs.length > 0 && <h2>Or open a run of yours</h2>}
      <ul className="choices">
        {runs.slice(0, LISTED).map((saved) => (
          <li key={saved.key}>
            <RunButton saved={saved} shown={onChoose && 1} onOpen={() => onChoose?.()} />
          </li>
        ))}
      </ul>
    </section>
  );
}

/** Ways to begin. Recordings come first on a phone, where a model is a large download, and on a site that has none. */
export function EmptyState(props: InvitationProps) {
  const { menu, entry } = usePlan();
  const parts = [<Prepared key="live" {...props} />, <Recordings key="recorded" {...props} />];
  const recordingsFirst =
    matchMedia("(width < 720px), (pointer: coarse) and (height < 560px)").matches || (menu && !entry);
  return <div className="invitation">{recordingsFirst ? parts.reverse() : parts}</div>;
}
