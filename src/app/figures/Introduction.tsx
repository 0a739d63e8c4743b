import { type Context, leftOut, rankedPanels } from "../../figures/chart-data.ts";
import { rho } from "../../figures/format.ts";
import { reported, TOP_FEATURE } from "../../metrics/paper-features.ts";
import { plural } from "../../util/format.ts";

interface IntroductionProps {
  context: Context;
  description?: string;
  provenance: string;
}

/** The paper's result as published, with its own caveats, and what the loaded study is. */
export function Introduction({ context, description, provenance }: IntroductionProps) {
  const { analysis } = context;
  const [theirs] = reported.table2;
  const ours = rankedPanels(context).flatMap((panel) => {
    const { rho: found, n } = analysis.correlation({ value: TOP_FEATURE }, { panel });
    return found === null ? [] : [`${rho(found)} against panel ${panel} (${plural(n, "prompt")})`];
  });
  return (
    <header>
      <h1>The paper’s results, on this study</h1>
      <p>
        <a href="https://arxiv.org/abs/2606.01451" rel="noreferrer">
          “{reported.citation.title}”
        </a>{" "}
        reports that one number from a trace’s logits, {TOP_FEATURE}, predicts its creativity rank at{" "}
        <i className="reported">
          ρ = {rho(theirs.llm)} against LLM judges and {rho(theirs.human)} against people
        </i>
        .
        {ours.length > 0 && (
          <>
            {" "}
            Here it reaches <b>ρ = {ours.join(" and ")}</b>.
          </>
        )}
      </p>
      <p>
        The authors add that this comes from telling T = 1.5 from the rest, that no per-token feature of theirs tells
        0.3 from 0.8, and that they studied one model, within its top K logits, in a single pass (sections 5.5 and 7).
      </p>
      <aside>
        <p>
          <b>This study.</b> {description} <span className="source">{provenance}.</span>
        </p>
        {leftOut(analysis).map((note) => (
          <p key={note}>{note}</p>
        ))}
        <p>
          <i className="reported">◇ Diamonds and italics</i> are as reported by the paper, for Llama-3.1-8B-Instruct in
          the head scope. All else is computed here. Intervals are 95% bootstraps over prompts. Choose any mark to see
          the prompts behind it.
        </p>
      </aside>
    </header>
  );
}
