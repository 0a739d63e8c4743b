import { queryOptions } from "@tanstack/react-query";
import { type Remote, wrap } from "comlink";
import type { FigureWorkerApi } from "../../../workers/figures.worker.ts";
import workerUrl from "../../../workers/figures.worker.ts?worker&url";
import type { StudyData } from "../../figures/builder.ts";
import { watchLife } from "../../util/worker-life.ts";
import { queryClient } from "../queries.ts";
import { makeJobQueue, type Turn } from "./job-queue.ts";

/** A study in one variant, and the key that the worker knows it by. */
export interface KeyedStudy {
  key: string;
  read(): StudyData;
}

export type Builder = Remote<FigureWorkerApi>;
type Job<Answer> = (builder: Builder) => Promise<Answer>;

/** One life of the worker. `death` fails with its cause when that ends. */
function spawn() {
  const worker = new Worker(workerUrl, { type: "module" });
  const builder: Builder = wrap(worker);
  const death = new Promise<never>((_, reject) => {
    worker.onerror = (event) => reject(new Error(event.message || "the worker could not start"));
    watchLife(builder, () => reject(new Error("the worker stopped, perhaps for lack of memory"))).catch(() => {});
  });
  return { worker, builder, death, sent: new Set<string>() };
}

async function startWorker() {
  let living: ReturnType<typeof spawn> | undefined;
  function stop(): void {
    living?.worker.terminate();
    living = undefined;
  }
  /** If the worker dies, what it was asked fails, and the next question starts another. */
  async function run<Answer>(studies: KeyedStudy[], job: Job<Answer>): Promise<Answer> {
    if (!living) {
      living = spawn();
      living.death.catch(stop);
    }
    const { builder, death, sent } = living;
    for (const { key, read } of studies) {
      if (!sent.has(key)) builder.store(key, read());
      sent.add(key);
    }
    return Promise.race([job(builder), death]);
  }
  const enqueue = makeJobQueue();
  const ask = <Answer>(studies: KeyedStudy[], job: Job<Answer>, turn: Turn) => enqueue(() => run(studies, job), turn);
  return { ask, stop, sections: await run([], (builder) => builder.outline()) };
}

export type FigureWorker = Awaited<ReturnType<typeof startWorker>>;

/** The worker that builds figures, and its table of them. It ends, freeing its studies, some minutes after Figures is left. */
export const figureWorkerQuery = queryOptions({ queryKey: ["figure worker"], queryFn: startWorker });

queryClient.getQueryCache().subscribe(({ type, query }) => {
  if (type === "removed" && query.queryKey[0] === figureWorkerQuery.queryKey[0]) query.state.data?.stop();
});
