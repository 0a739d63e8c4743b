import type { FigureBuilder } from "../../figures/builder.ts";

interface StudyNotesProps {
  description?: string;
  summary?: ReturnType<FigureBuilder["introduce"]>;
  isStale: boolean;
}

/** What the loaded study is, and the caveats that bear on every figure. The page says them only here. */
export function StudyNotes({ description, summary, isStale }: StudyNotesProps) {
  return (
    <aside className="study-notes" aria-label="About this study" aria-busy={isStale || !summary}>
      <div>
        <p>
          <b>This study.</b> {description} {summary && <span className="computed">{summary.provenance}.</span>}
        </p>
        {summary?.caveats.map((note) => (
          <p key={note} className="computed">
            {note}
          </p>
        ))}
      </div>
      <p hidden={summary?.isAllSupplied}>
        <b>The paper.</b> <i className="reported">◇ Diamonds and italics</i> are its values, for Llama-3.1-8B-Instruct,
        within the top K logits (the head), from a single pass. All else is computed here, with 95% intervals over
        prompts. Choose any mark to see the prompts behind it.
      </p>
    </aside>
  );
}
