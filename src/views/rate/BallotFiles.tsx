import { useState } from "react";
import { messageOf } from "../../core/errors.ts";
import { plural } from "../../core/format.ts";
import { useBallots } from "../../state/ballots.ts";
import { addedRankings } from "../../study/import/ballots.ts";
import { blobFile } from "../../study/import/input.ts";
import { type Ranking, rankingsCsv } from "../../study/rankings.ts";
import type { TraceSummary } from "../../study/summary.ts";
import { download } from "../shell/download.ts";
import { FileButton } from "../shell/FileButton.tsx";
import { Notice } from "../shell/Notice.tsx";

interface BallotFilesProps {
  /** This browser's ballots, and those together with the study's. */
  own: Ranking[];
  rankings: Ranking[];
  summaries: TraceSummary[];
}

/** Ballots to and from a rankings CSV. */
export function BallotFiles({ own, rankings, summaries }: BallotFilesProps) {
  const [message, setMessage] = useState<{ title: string; detail?: string }>();

  async function read(file: File): Promise<void> {
    try {
      const added = await addedRankings([blobFile(file, file.name)], summaries, rankings);
      useBallots.setState((state) => ({ rows: [...state.rows, ...added] }));
      setMessage({ title: `Added ${plural(added.length, "row")} from ${file.name}.` });
    } catch (error) {
      setMessage({ title: "Nothing was imported.", detail: messageOf(error) });
    }
  }

  return (
    <>
      <button
        type="button"
        disabled={own.length === 0}
        onClick={() => download("rankings.csv", new Blob([rankingsCsv(own)], { type: "text/csv" }))}
      >
        Export
      </button>
      <FileButton accept=".csv,.tsv,text/csv" onFiles={([file]) => read(file)}>
        Import
      </FileButton>
      {message && (
        <Notice inline {...message}>
          <button type="button" onClick={() => setMessage(undefined)}>
            Dismiss
          </button>
        </Notice>
      )}
    </>
  );
}
