import { useState } from "react";
import { blobFile } from "../../importers/input.ts";
import { readBrowserChanges } from "../../importers/rater-files.ts";
import type { TraceSummary } from "../../metrics/summary.ts";
import { followRenames, RANKINGS, type Ranking, rankingsCsv } from "../../study/rankings.ts";
import { errorMessage, isChangedRow } from "../../util/errors.ts";
import { plural } from "../../util/format.ts";
import { keepRows } from "../studies/browser-ballots.ts";
import { download } from "../ui/download.ts";
import { FileButton } from "../ui/FileButton.tsx";
import { Notice } from "../ui/Notice.tsx";

interface BallotFilesProps {
  /** This browser's ballots, and the study's. */
  own: Ranking[];
  stored: Ranking[];
  summaries: TraceSummary[];
}

/** Ballots to and from a rankings CSV. */
export function BallotFiles({ own, stored, summaries }: BallotFilesProps) {
  const [message, setMessage] = useState<{ title: string; detail?: string }>();
  /** A file that was refused for changing a rank. */
  const [correction, setCorrection] = useState<File>();

  async function read(file: File, replace = false): Promise<void> {
    setCorrection(undefined);
    try {
      const held = { stored: followRenames(stored, own), own, replace };
      const given = [blobFile(file, file.name)];
      const { added, corrected, notes } = await readBrowserChanges(RANKINGS, given, summaries, held);
      keepRows({ rankings: [...corrected, ...added] });
      const also = corrected.length > 0 ? `, and corrected ${corrected.length}` : "";
      setMessage({ title: `Added ${plural(added.length, "row")} from ${file.name}${also}.`, detail: notes[0] });
    } catch (error) {
      setMessage({ title: "Nothing was imported.", detail: errorMessage(error) });
      if (isChangedRow(error)) setCorrection(file);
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
          {correction && (
            <button type="button" onClick={() => read(correction, true)}>
              Replace the earlier ranks
            </button>
          )}
          <button type="button" onClick={() => setMessage(undefined)}>
            Dismiss
          </button>
        </Notice>
      )}
    </>
  );
}
