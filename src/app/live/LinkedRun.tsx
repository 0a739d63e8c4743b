import { useEffect, useState } from "react";
import { readFraming } from "../../trace/framing.ts";
import { replaceView, useView } from "../navigation.ts";
import { fetchOpenStudy } from "../queries.ts";
import { Notice } from "../ui/Notice.tsx";
import { Dismiss } from "./Faults.tsx";
import { listLinkFaults, NO_LINKED_RUN, readLinkedSettings } from "./run-link.ts";
import type { Settings } from "./state/state.ts";
import { live } from "./use-live.ts";

// The address holds a linked run until one of its settings is changed. After that it would undo the change at a reload.
live.store.subscribe((now, before) => {
  const linked = Object.entries(readLinkedSettings(useView.getState())) as [keyof Settings, unknown][];
  const isChanged = linked.some(
    ([name, value]) => now[name] !== before[name] && JSON.stringify(now[name]) !== JSON.stringify(value),
  );
  if (isChanged) replaceView(NO_LINKED_RUN);
});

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

/** Fills in what the address says of a run, and says what of that could not be used. */
export function LinkedRun() {
  useLinkedPrompt();
  const linked = useView((view) => JSON.stringify(readLinkedSettings(view)));
  // biome-ignore lint/correctness/useExhaustiveDependencies: `linked` stands for the view
  useEffect(() => void live.configure(readLinkedSettings(useView.getState())), [linked]);

  const [faults, setFaults] = useState(() => listLinkFaults(location.hash));
  useEffect(() => {
    const check = () => setFaults(listLinkFaults(location.hash));
    addEventListener("popstate", check);
    return () => removeEventListener("popstate", check);
  }, []);
  if (faults.length === 0) return null;
  return (
    <Notice inline title={faults.join(" ")}>
      <Dismiss onClick={() => setFaults([])} />
    </Notice>
  );
}
