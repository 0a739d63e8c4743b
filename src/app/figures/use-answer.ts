import { keepPreviousData, replaceEqualDeep, skipToken, useQuery } from "@tanstack/react-query";
import { useEffect, useRef } from "react";
import type { FigureRequest } from "../../figures/builder.ts";
import type { Choices } from "../../figures/context.ts";
import type { Need } from "../../figures/figures.ts";
import { useView } from "../navigation.ts";
import { splitConditions } from "../url.ts";
import type { Builder, FigureWorker } from "./figure-worker.ts";
import type { Turn } from "./job-queue.ts";
import type { useNeeds } from "./needs.ts";

/** What the parts of the page share. */
export interface Supplies {
  worker?: FigureWorker;
  choices: Choices;
  findStudies: ReturnType<typeof useNeeds>;
  want(needs: Need[]): void;
}

interface Question<Answer> {
  key: unknown[];
  needs: Need[];
  /** Whether to fetch the needs that otherwise wait. */
  isWanted?: boolean;
  /** For an answer that may be off the screen, and can then wait for those on it. */
  measureDistance?: Turn["measureDistance"];
  ask(builder: Builder, request: FigureRequest): Promise<Answer>;
}

/**
 * The worker's answer under the present filters. Until it comes, `answer` is the last one, which holds its place on the
 * page; `isStale` then says that it must not be shown.
 */
export function useAnswer<Answer>({ worker, choices, findStudies, want }: Supplies, question: Question<Answer>) {
  const { key, needs, isWanted, measureDistance = () => 0, ask } = question;
  useEffect(() => (isWanted ? want(needs) : undefined), [isWanted, want, needs]);
  const family = useView((view) => view.family);
  const panel = useView((view) => view.panel);
  const conditions = splitConditions(useView((view) => view.conditions));
  const { studies, error, leftOutError } = findStudies(needs);
  const request = studies && {
    own: studies.own.map(({ key }) => key),
    others: studies.others.map(({ key }) => key),
    leftOut: studies.leftOut,
    family,
    panel,
    conditions,
    choices: needs.includes("choices") ? choices : undefined,
  };
  const last = useRef<Answer>(undefined);
  const query = useQuery({
    queryKey: ["figures", ...key, request],
    queryFn:
      worker && studies && request
        ? async ({ client, signal }) => {
            // Kept here, the answers under an earlier filter would all come back at once, and be drawn in one long task.
            client.removeQueries({ queryKey: ["figures", ...key], predicate: (one) => one.getObserversCount() === 0 });
            const job = (builder: Builder) => ask(builder, request);
            const answer = await worker.ask([...studies.own, ...studies.others], job, { measureDistance, signal });
            // The parts that have not changed stay the same objects, and so are not drawn again.
            const shared = replaceEqualDeep(last.current, answer);
            last.current = shared;
            return shared;
          }
        : skipToken,
    placeholderData: keepPreviousData,
  });
  return { answer: query.data, isStale: query.isPlaceholderData, error: error ?? query.error, leftOutError };
}
