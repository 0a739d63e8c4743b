#!/usr/bin/env node
import { runSource } from "./load.js";

// ONNX Runtime's Linux build holds a telemetry uploader, and reads this as it loads.
process.env.ORT_DISABLE_TELEMETRY = "1";

await runSource(new URL("../src/cli/main.ts", import.meta.url).href);
