import { useEffect, useMemo, useState } from "react";
import { create } from "zustand";
import { createJSONStorage, persist } from "zustand/middleware";
import { messageOf } from "../core/errors.ts";
import { type Ranking, rowKey, studyRankings } from "../study/rankings.ts";
import type { Study } from "../study/reader.ts";
import type { TraceSummary } from "../study/summary.ts";

const STORAGE_KEY = "thermoscope-ballots";

interface Ballots {
  rater: string;
  /** Oldest first, of every study that was rated at this address. Each row's hash ties it to its text. */
  rows: Ranking[];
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
      useStorageFault.setState({ fault: messageOf(error) });
    }
  },
};

export const useBallots = create<Ballots>()(
  // Each browser starts with a name of its own, so that two people's exports can be put together.
  persist((): Ballots => ({ rater: `rater-${Math.random().toString(36).slice(2, 6)}`, rows: [] }), {
    name: STORAGE_KEY,
    version: 1,
    storage: createJSONStorage(() => storage),
  }),
);

// Another tab's ballots are taken in, so that this one never writes over them.
addEventListener("storage", ({ key }) => key === STORAGE_KEY && useBallots.persist.rehydrate());

/** The ballots in this browser that were cast on these texts. */
export function useOwnRankings(summaries: TraceSummary[] | undefined): Ranking[] {
  const rows = useBallots((state) => state.rows);
  return useMemo(() => {
    const key = (row: Ranking | TraceSummary) => JSON.stringify([row.prompt_id, row.temperature, row.response]);
    const texts = new Set(summaries?.filter((summary) => summary.primary).map(key));
    return rows.filter((row) => texts.has(key(row)));
  }, [rows, summaries]);
}

const stored = new WeakMap<Study, Promise<Ranking[]>>();

/** The study's own ballots, and after them this browser's. Undefined until they are known. */
export function useRankings(
  study: Study,
  summaries: TraceSummary[] | undefined,
): { rankings?: Ranking[]; error?: string } {
  const own = useOwnRankings(summaries);
  const [loaded, setLoaded] = useState<{ study: Study; rows: Ranking[]; error?: string }>();
  useEffect(() => {
    if (!summaries || loaded?.study === study) return;
    const rows = stored.get(study) ?? studyRankings(study, summaries);
    stored.set(study, rows);
    rows.then(
      (found) => setLoaded({ study, rows: found }),
      (error) => setLoaded({ study, rows: [], error: messageOf(error) }),
    );
  }, [study, summaries, loaded]);
  return useMemo(() => {
    if (loaded?.study !== study) return {};
    const taken = new Set(loaded.rows.map(rowKey));
    return { rankings: [...loaded.rows, ...own.filter((row) => !taken.has(rowKey(row)))], error: loaded.error };
  }, [study, loaded, own]);
}
