// Installs what the tests need and lack: a Chromium, and the test models' checkpoints.
import { execSync } from "node:child_process";
import { existsSync, mkdirSync, readFileSync, renameSync } from "node:fs";
import { LIVE_MODEL } from "../src/models/card.ts";
import { downloadCheckpoint } from "../src/models/node/download-checkpoint.ts";
import { withByteProgress } from "../src/util/node/progress-bar.ts";
import { findChromium } from "./support/chromium.ts";
import { CHECKPOINT, GPT2_CHECKPOINT } from "./support/paths.ts";

if (!findChromium()) {
  const debian = existsSync("/etc/os-release") && /^ID=debian$/m.test(readFileSync("/etc/os-release", "utf8"));
  const apt = `${process.getuid?.() === 0 ? "" : "sudo "}apt-get`;
  const install = debian
    ? `${apt} update && ${apt} install -y --no-install-recommends chromium-headless-shell`
    : "npx playwright install --with-deps chromium";
  execSync(install, { stdio: "inherit", env: { ...process.env, DEBIAN_FRONTEND: "noninteractive" } });
}

for (const [id, folder] of Object.entries({ [LIVE_MODEL]: CHECKPOINT, "openai-community/gpt2": GPT2_CHECKPOINT })) {
  if (existsSync(folder)) continue;
  const partial = `${folder}.partial`;
  mkdirSync(partial, { recursive: true });
  await withByteProgress((report) => downloadCheckpoint(id, partial, report));
  renameSync(partial, folder);
}
