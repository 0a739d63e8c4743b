import { expose } from "comlink";
import { importInBrowser } from "../src/importers/browser-import.ts";

expose(importInBrowser);
