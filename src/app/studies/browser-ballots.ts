import { create } from "zustand";
import { createJSONStorage, persist } from "zustand/middleware";
import type { TraceSummary } from "../../metrics/summary.ts";
import { RANKINGS, type Ranking, type StoredRanking, tieToTraces } from "../../study/rankings.ts";
import { foldName, type RaterRow } from "../../study/rater-file.ts";
import { RATINGS, type Rating } from "../../study/ratings.ts";
import { errorMessage } from "../../util/errors.ts";

const STORAGE_KEY = "thermoscope-ballots";

export const HUMAN_PANEL = "human";

export const isHuman = ({ panel }: Pick<RaterRow, "panel">) => foldName(panel) === HUMAN_PANEL;
export const isCastBy = (name: string) => (row: StoredRanking) => isHuman(row) && row.rater === name;

/** Each rater starts with a name of their own, so that two people's exports can be put together. */
const freshName = () => `rater-${Math.random().toString(36).slice(2, 6)}`;

interface Ballots {
  rater: string;
  /** Oldest first, of every study that was rated at this address. Each row's hash ties it to its text. */
  rows: StoredRanking[];
  /** Those that were imported for a site's studies, which cannot be written to. */
  ratings: Rating[];
}

/** Set while the browser refuses to store ballots. */
export const useStorageFault = create<{ fault?: string }>(() => ({}));

const storage = {
  getItem: (key: string) => localStorage.getItem(key),
  removeItem: (key: string) => localStorage.removeItem(key),
  setItem(key: string, value: string) {
    try {
      localStorage.setItem(key, value);
      useStorageFault.setState({ fault: undefined });
    } catch (error) {
      useStorageFault.setState({ fault: errorMessage(error) });
    }
  },
};

export const useBallots = create<Ballots>()(
  persist((): Ballots => ({ rater: freshName(), rows: [], ratings: [] }), {
    name: STORAGE_KEY,
    version: 1,
    storage: createJSONStorage(() => storage),
  }),
);

/** Removes these rows of a study, whose `summaries` tell which stored rows they are. */
export function removeBallots(gone: Ranking[], summaries: TraceSummary[]): void {
  const [keys, tie] = [new Set(gone.map(RANKINGS.key)), tieToTraces(summaries)];
  const isGone = (row?: Ranking) => row && keys.has(RANKINGS.key(row));
  useBallots.setState(({ rows }) => ({ rows: rows.filter((row) => !isGone(tie(row))) }));
}

/** The `given` rows take the place of those `held` that have one of their `keys`, and the others come last. */
function replaceRows<Row>(held: Row[], given: Row[], keys: (row: Row) => string[]): Row[] {
  const byKey = new Map(given.flatMap((row) => keys(row).map((key) => [key, row] as const)));
  return [...new Set([...held.map((row) => byKey.get(keys(row)[0]) ?? row), ...given])];
}

/** Keeps imported rows, which may correct some that are kept already. */
export function keepRows(given: { rankings?: StoredRanking[]; ratings?: Rating[] }): void {
  // A row of version 0.1.0 names no trace.
  const rankingKeys = (row: StoredRanking) =>
    [row.trace_id ?? "", ""].map((trace_id) => RANKINGS.key({ ...row, trace_id }) + row.response);
  useBallots.setState(({ rows, ratings }) => ({
    rows: replaceRows(rows, given.rankings ?? [], rankingKeys),
    ratings: replaceRows(ratings, given.ratings ?? [], (row) => [RATINGS.key(row) + row.response]),
  }));
}

export function newRater(): void {
  useBallots.setState({ rater: freshName() });
}

/** The rater's ballots take the new name too. They remember the old one, by which an earlier export is known for theirs. */
export function renameRater(name: string): void {
  const { rater, rows } = useBallots.getState();
  if (name === rater) return;
  const rename = (row: StoredRanking) => ({
    ...row,
    rater: name,
    earlier_names: [...(row.earlier_names ?? []), rater].filter((earlier) => earlier !== name),
  });
  useBallots.setState({ rater: name, rows: rows.map((row) => (isCastBy(rater)(row) ? rename(row) : row)) });
}

// Another tab's ballots are taken in, so that this one never writes over them.
addEventListener("storage", ({ key }) => key === STORAGE_KEY && useBallots.persist.rehydrate());
