import { expose } from "comlink";
import { FigureBuilder } from "../src/figures/builder.ts";

/** The browser frees a lock when its holder dies, which is the only sign that it gives of that. */
const holdLock = (name: string) =>
  new Promise<void>((held) => navigator.locks.request(name, () => new Promise(() => held())));

const exposed = Object.assign(new FigureBuilder(), { holdLock });
export type FigureWorkerApi = typeof exposed;
expose(exposed);
