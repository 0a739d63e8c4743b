import { queryOptions } from "@tanstack/react-query";
import { wrap } from "comlink";
import workerUrl from "../../../workers/figures.worker.ts?worker&url";
import type { FigureBuilder, StudyData } from "../../figures/builder.ts";
import { queryClient } from "../queries.ts";

/** A study in one variant, and the key that the worker knows it by. */
export interface KeyedStudy {
  key: string;
  read(): StudyData;
}

async function startWorker() {
  const worker = new Worker(workerUrl, { type: "module" });
  const builder = wrap<FigureBuilder>(worker);
  const failure = new Promise<never>((_, reject) => {
    worker.onerror = (event) => reject(new Error(event.message || "the worker could not start"));
  });
  const sent = new Set<string>();
  function send({ key, read }: KeyedStudy): void {
    if (!sent.has(key)) builder.store(key, read());
    sent.add(key);
  }
  return { worker, builder, send, sections: await Promise.race([builder.outline(), failure]) };
}

export type FigureWorker = Awaited<ReturnType<typeof startWorker>>;

/** The worker that builds figures, and its table of them. It ends, freeing its studies, some minutes after Figures is left. */
export const figureWorkerQuery = queryOptions({ queryKey: ["figure worker"], queryFn: startWorker });

queryClient.getQueryCache().subscribe(({ type, query }) => {
  if (type === "removed" && query.queryKey[0] === figureWorkerQuery.queryKey[0]) query.state.data?.worker.terminate();
});
