import { expose } from "comlink";
import { importHere } from "../src/study/import-here.ts";

expose(importHere);
