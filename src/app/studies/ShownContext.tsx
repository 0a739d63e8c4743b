import { useQuery } from "@tanstack/react-query";
import { openingPrompt } from "../../study/manifest.ts";
import type { Study } from "../../study/reader.ts";
import { useView } from "../navigation.ts";
import { tracesQuery } from "../queries.ts";
import { Loaded } from "../ui/Loading.tsx";

/** The open prompt as the model read it, chat template and all. */
export function ShownContext({ study }: { study: Study }) {
  const id = useView((view) => view.prompt);
  const prompt = study.manifest.prompts.find((prompt) => prompt.id === id) ?? openingPrompt(study.manifest);
  const traces = useQuery(tracesQuery(study, prompt));
  return (
    <details className="shown-context">
      <summary>What the model was shown for {prompt.id}</summary>
      <Loaded query={traces} what="the traces">
        {(traces) =>
          [...new Set(traces.map(({ context }) => context))].map((context = "") =>
            context ? <pre key={context}>{context}</pre> : <p key="">This was not recorded.</p>,
          )
        }
      </Loaded>
    </details>
  );
}
