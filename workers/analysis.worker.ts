import { expose } from "comlink";
import { summarizeAt } from "../src/analysis/summarize-at.ts";

expose(summarizeAt);
