import { expose } from "comlink";
import { summarizeAt } from "../src/study/summarize-at.ts";

expose(summarizeAt);
