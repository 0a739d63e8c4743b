import { expose } from "comlink";
import { FigureBuilder } from "../src/figures/builder.ts";
import { holdLock } from "../src/util/worker-life.ts";

const exposed = Object.assign(new FigureBuilder(), { holdLock });
export type FigureWorkerApi = typeof exposed;
expose(exposed);
