import { expose } from "comlink";
import { importHere } from "../src/importers/browser-import.ts";

expose(importHere);
