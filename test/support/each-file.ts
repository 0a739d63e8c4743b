import fc from "fast-check";
import { afterAll } from "vitest";
import { removeScratch, TEST_CACHE } from "./paths.ts";

process.env.ORT_DISABLE_TELEMETRY = "1";
process.env.THERMOSCOPE_CACHE = TEST_CACHE;
fc.configureGlobal({ seed: 1, numRuns: 100 });
afterAll(removeScratch);
