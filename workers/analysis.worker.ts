import { expose } from "comlink";
import { logitReader } from "../src/analysis/logit-reader.ts";

expose(logitReader);
