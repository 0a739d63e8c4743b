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
        <b>The paper.</b> Its values are in <i className="reported">green italics</i>, and in the charts below they are
        diamonds. It records only the likeliest tokens at each step (the top K, or head), and measures within them. All
        else is computed here, with 95% intervals over prompts. Choose any mark to see the prompts behind it.
      </p>
    </aside>
  );
}
