import type { FigureBuilder } from "../../figures/builder.ts";
import { rho } from "../../figures/format.ts";
import { reported, TOP_FEATURE } from "../../metrics/paper-features.ts";

interface IntroductionProps {
  description?: string;
  summary?: ReturnType<FigureBuilder["introduce"]>;
  isStale: boolean;
}

/** The paper's result as published, with its own caveats, and what the loaded study is. */
export function Introduction({ description, summary, isStale }: IntroductionProps) {
  const { topFeature = [], leftOut = [], provenance } = summary ?? {};
  const [theirs] = reported.table2;
  return (
    <header aria-busy={isStale || !summary}>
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
        {topFeature.length > 0 && (
          <span className="computed">
            {" "}
            Here it reaches <b>ρ = {topFeature.join(" and ")}</b>.
          </span>
        )}
      </p>
      <p>
        The authors add that this comes from telling T = 1.5 from the rest, that no per-token feature of theirs tells
        0.3 from 0.8, and that they studied one model, within its top K logits, in a single pass (sections 5.5 and 7).
      </p>
      <aside>
        <p>
          <b>This study.</b> {description} {provenance && <span className="source computed">{provenance}.</span>}
        </p>
        {leftOut.map((note) => (
          <p key={note} className="computed">
            {note}
          </p>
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
