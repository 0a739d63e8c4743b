import { test as base, expect } from "@playwright/test";
import { By, until, type WebDriver } from "selenium-webdriver";
import { serve } from "../../test/support/cli.ts";
import { TEST_CACHE } from "../../test/support/paths.ts";
import { type BrowserName, describeLack, launch } from "./browsers.ts";

const PATIENCE_MS = 20_000;

/** A button, link or field by its name. */
export const control = (name: string) =>
  By.xpath(
    `//*[self::button or self::a][normalize-space()="${name}"] | //*[not(self::aside)][@aria-label="${name}"] | //*[@id=//label[normalize-space()="${name}"]/@for]`,
  );
export const buttonStarting = (words: string) =>
  By.xpath(`//button[starts-with(normalize-space(), "${words}") or starts-with(@aria-label, "${words}")]`);
export const tokens = (temperature: number) => `[data-temperature="${temperature}"] [data-position]`;

/** The app in one browser. A string selects by CSS. */
export class Tab {
  constructor(
    readonly driver: WebDriver,
    private readonly url: string,
  ) {}

  async open(fragment: string) {
    await this.driver.get("about:blank");
    await this.driver.get(`${this.url}${fragment}`);
    await this.watchErrors();
  }

  async reload() {
    await this.expectNoErrors();
    await this.driver.navigate().refresh();
    await this.watchErrors();
  }

  find(target: string | By) {
    return this.driver.wait(until.elementLocated(typeof target === "string" ? By.css(target) : target), PATIENCE_MS);
  }

  /** Tries again while the element is covered, disabled or being replaced. */
  click(target: string | By) {
    return expect(async () => {
      const element = await this.find(target);
      expect(await element.isEnabled()).toBe(true);
      await element.click();
    }).toPass({ timeout: PATIENCE_MS });
  }

  press(...keys: string[]) {
    return this.driver
      .actions()
      .sendKeys(...keys)
      .perform();
  }

  readTexts(selector: string): Promise<string[]> {
    return this.driver.executeScript(
      (css) => [...document.querySelectorAll(css)].map((one) => one.textContent),
      selector,
    );
  }

  /** Waits until the joined text of all that match is as expected. */
  expectText(selector: string, timeout = PATIENCE_MS) {
    return expect.poll(async () => (await this.readTexts(selector)).join(""), { timeout, intervals: [100, 250] });
  }

  /** The file that a click offers. WebDriver has no command for downloads, so it is read from its link. */
  async download(target: By): Promise<Buffer> {
    await this.driver.executeScript(() => {
      window.offered = undefined;
      HTMLAnchorElement.prototype.click = function () {
        window.offered = this.href;
      };
    });
    // A click is lost if the page grows under the pointer, as Figures does while it loads.
    await expect(async () => {
      await this.click(target);
      await this.driver.wait(() => this.driver.executeScript(() => window.offered), 5000);
    }).toPass({ timeout: PATIENCE_MS });
    const dataUrl: string = await this.driver.executeScript(async () => {
      const reader = new FileReader();
      reader.readAsDataURL(await (await fetch(window.offered)).blob());
      return new Promise((resolve) => reader.addEventListener("load", () => resolve(reader.result)));
    });
    return Buffer.from(dataUrl.split("base64,")[1], "base64");
  }

  private watchErrors() {
    return this.driver.executeScript(() => {
      window.uncaught = [];
      addEventListener("error", ({ message }) => window.uncaught.push(message));
      addEventListener("unhandledrejection", ({ reason }) => window.uncaught.push(`${reason}`));
    });
  }

  async expectNoErrors() {
    expect(await this.driver.executeScript(() => window.uncaught)).toEqual([]);
  }
}

/** A test in the browser that its project is named for. It fails on any uncaught error once its page has loaded. */
export const test = base.extend<{ tab: Tab }, { session: Tab | undefined }>({
  session: [
    // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern
    async ({}, use, { project }) => {
      const browser = project.name as BrowserName;
      const lack = describeLack(browser);
      if (lack) {
        if (process.env.CI) throw new Error(`CI must test ${browser}, but ${lack}`);
        console.log(`Skipping the tests in ${browser}, because ${lack}`);
        return use(undefined);
      }
      process.env.THERMOSCOPE_CACHE = TEST_CACHE;
      const app = await serve();
      try {
        const { driver, close } = await launch(browser);
        await driver.manage().window().setRect({ width: 1440, height: 980 });
        await use(new Tab(driver, app.url));
        await close();
      } finally {
        app.stop();
      }
    },
    { scope: "worker" },
  ],
  tab: async ({ session }, use) => {
    test.skip(!session);
    await use(session);
    await session.expectNoErrors();
  },
});
