import { tsImport } from "tsx/esm/api";

const { library } = await tsImport("../src/library.ts", import.meta.url);

export const { openStudy, stepFromLogits, measureStep, measureTrace, features, metrics } = library;
