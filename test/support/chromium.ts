import { existsSync } from "node:fs";
import { chromium } from "@playwright/test";
import { findProgram } from "./programs.ts";

const HEADLESS_SHELL = "chromium-headless-shell";
const NAMES = ["chromium", "chromium-browser", "google-chrome", "google-chrome-stable", HEADLESS_SHELL];

/** `CHROMIUM_PATH`, else one on the PATH, else Playwright's own. */
export function findChromium(): string | undefined {
  return [process.env.CHROMIUM_PATH, findProgram(NAMES), chromium.executablePath()].find(
    (path) => path && existsSync(path),
  );
}

/** The tests prefer the headless shell, since the whole browser spends a second or two on the toolbar of each new window. */
export const findTestChromium = () => process.env.CHROMIUM_PATH || findProgram([HEADLESS_SHELL]) || findChromium();

/** The first flag gives a software WebGPU adapter where there is no GPU. The rest keep the browser off the network. */
export const CHROMIUM_FLAGS = [
  "--enable-unsafe-webgpu",
  "--disable-quic",
  "--no-first-run",
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-sync",
];
