#!/usr/bin/env node
import { register } from "tsx/esm/api";

// ONNX Runtime's Linux build holds a telemetry uploader, and reads this as it loads.
process.env.ORT_DISABLE_TELEMETRY = "1";

register();
await import("../src/cli/main.ts");
