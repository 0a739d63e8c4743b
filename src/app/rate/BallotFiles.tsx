import { useState } from "react";
import { blobFile } from "../../importers/input.ts";
import { readAddedRows } from "../../importers/rater-files.ts";
import type { TraceSummary } from "../../metrics/summary.ts";
import { RANKINGS, type Ranking, rankingsCsv } from "../../study/rankings.ts";
import { errorMessage } from "../../util/errors.ts";
import { plural } from "../../util/format.ts";
import { useBallots } from "../studies/browser-ballots.ts";
import { download } from "../ui/download.ts";
import { FileButton } from "../ui/FileButton.tsx";
import { Notice } from "../ui/Notice.tsx";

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
      const added = await readAddedRows(RANKINGS, [blobFile(file, file.name)], summaries, rankings);
      useBallots.setState((state) => ({ rows: [...state.rows, ...added] }));
      setMessage({ title: `Added ${plural(added.length, "row")} from ${file.name}.` });
    } catch (error) {
      setMessage({ title: "Nothing was imported.", detail: errorMessage(error) });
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
