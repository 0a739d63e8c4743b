// Firefox and WebKit as the system has them, driven over WebDriver. Playwright drives only its own builds of them.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { Builder, type WebDriver } from "selenium-webdriver";
import firefox from "selenium-webdriver/firefox.js";
import remote from "selenium-webdriver/remote/index.js";
import { scratch, TEST_CACHE } from "../../test/support/paths.ts";
import { freePort } from "../../test/support/ports.ts";
import { findProgram } from "../../test/support/programs.ts";

const PROGRAMS = {
  firefox: {
    firefox: findProgram(["firefox-esr", "firefox"], ["/Applications/Firefox.app/Contents/MacOS"]),
    geckodriver: findProgram(["geckodriver"], [join(TEST_CACHE, "geckodriver/bin")]),
  },
  webkit: { WebKitWebDriver: findProgram(["WebKitWebDriver"]), Xvfb: findProgram(["Xvfb"]) },
};

export type BrowserName = keyof typeof PROGRAMS;
export const BROWSERS = Object.keys(PROGRAMS) as BrowserName[];

/** Why a browser cannot be tested here, if it cannot. */
export function describeLack(browser: BrowserName): string | undefined {
  const lacking = Object.entries(PROGRAMS[browser]).flatMap(([name, path]) => (path ? [] : name));
  if (lacking.length === 0) return undefined;
  return `${lacking.join(" and ")} could not be found. On Debian, .ci/browsers installs what is missing.`;
}

/** These keep Firefox off the network: no updates, no telemetry and no background services. */
const FIREFOX_PREFERENCES = {
  "app.normandy.enabled": false,
  "app.update.disabledForTesting": true,
  "browser.newtabpage.enabled": false,
  "browser.region.network.url": "",
  "browser.safebrowsing.downloads.enabled": false,
  "browser.safebrowsing.malware.enabled": false,
  "browser.safebrowsing.phishing.enabled": false,
  "browser.safebrowsing.update.enabled": false,
  "browser.search.update": false,
  "datareporting.healthreport.uploadEnabled": false,
  "datareporting.policy.dataSubmissionEnabled": false,
  "datareporting.usage.uploadEnabled": false,
  "dom.push.connection.enabled": false,
  "extensions.getAddons.cache.enabled": false,
  "extensions.systemAddon.update.enabled": false,
  "extensions.update.enabled": false,
  "media.gmp-manager.updateEnabled": false,
  "network.captive-portal-service.enabled": false,
  "network.connectivity-service.enabled": false,
  "network.dns.disablePrefetch": true,
  "network.trr.mode": 5,
  "services.settings.server": "data:,#remote-settings-dummy/v1",
  "toolkit.telemetry.enabled": false,
  "toolkit.telemetry.unified": false,
};

type Launched = { driver: WebDriver; close(): Promise<void> };

async function launchFirefox(): Promise<Launched> {
  const options = new firefox.Options().setBinary(PROGRAMS.firefox.firefox).addArguments("--headless");
  for (const [name, value] of Object.entries(FIREFOX_PREFERENCES)) options.setPreference(name, value);
  // Without this variable, a released Firefox ignores `services.settings.server`.
  const environment = { ...process.env, MOZ_REMOTE_SETTINGS_DEVTOOLS: "1" };
  const service = new firefox.ServiceBuilder(PROGRAMS.firefox.geckodriver).setEnvironment(environment);
  const driver = await firefox.Driver.createSession(options, service.build());
  return { driver, close: () => driver.quit() };
}

/** WebKit has no headless mode, so it gets a virtual screen. Under automation, its window is a private one. */
async function launchWebKit(): Promise<Launched> {
  const flags = ["-displayfd", "1", "-screen", "0", "1920x1200x24", "-nolisten", "tcp"];
  const screen = spawn(PROGRAMS.webkit.Xvfb, flags, { stdio: ["ignore", "pipe", "ignore"] });
  process.on("exit", () => screen.kill());
  const display = `${await once(screen.stdout, "data")}`.trim();
  const port = await freePort();
  const service = new remote.DriverService(PROGRAMS.webkit.WebKitWebDriver, {
    port,
    args: [`--port=${port}`],
    hostname: "127.0.0.1",
    env: { ...process.env, DISPLAY: `:${display}`, GDK_BACKEND: "x11", XDG_CACHE_HOME: scratch() },
  });
  const driver = await new Builder()
    .disableEnvironmentOverrides()
    .usingServer(await service.start())
    .withCapabilities({ browserName: "MiniBrowser" })
    .build();
  async function close() {
    await driver.quit();
    await service.kill();
    screen.kill();
  }
  return { driver, close };
}

export const launch = (browser: BrowserName) => (browser === "firefox" ? launchFirefox() : launchWebKit());
