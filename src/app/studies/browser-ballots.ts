import { create } from "zustand";
import { createJSONStorage, persist } from "zustand/middleware";
import type { TraceSummary } from "../../metrics/summary.ts";
import { RANKINGS, type Ranking, type StoredRanking, tieToTraces } from "../../study/rankings.ts";
import type { Rating } from "../../study/ratings.ts";
import { errorMessage } from "../../util/errors.ts";

const STORAGE_KEY = "thermoscope-ballots";

export const HUMAN_PANEL = "human";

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

export function newRater(): void {
  useBallots.setState({ rater: freshName() });
}

/** The rater's ballots take the new name too, or one person would count as two who agree. */
export function renameRater(name: string): void {
  useBallots.setState(({ rater, rows }) => ({
    rater: name,
    rows: rows.map((row) => (row.panel === HUMAN_PANEL && row.rater === rater ? { ...row, rater: name } : row)),
  }));
}

// Another tab's ballots are taken in, so that this one never writes over them.
addEventListener("storage", ({ key }) => key === STORAGE_KEY && useBallots.persist.rehydrate());
