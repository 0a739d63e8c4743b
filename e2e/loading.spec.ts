import { expect } from "@playwright/test";
import { button } from "./live-support.ts";
import { sentence, serveForFile, test, tokens } from "./support.ts";

const app = serveForFile();

test("with the network gone, a menu, a drop and a page each say so, and the rest goes on", async ({
  page,
  context,
}) => {
  await page.goto(`${app.url}#/explore`);
  await expect(sentence(page)).toBeVisible();
  await context.setOffline(true);
  await button(page, /^Study/).click();
  await expect(page.getByRole("complementary", { name: "Studies" })).toContainText("could not be fetched");
  await page.keyboard.press("Escape");

  const dataTransfer = await page.evaluateHandle(() => {
    const transfer = new DataTransfer();
    transfer.items.add(new File(["{}"], "traces.jsonl"));
    return transfer;
  });
  await page.dispatchEvent("main", "drop", { dataTransfer });
  await expect(page.getByRole("dialog")).toContainText(/Nothing was imported.*could not be fetched/);
  await button(page, "Close").click();
  await tokens(page, 0.8).nth(1).click();
  await expect(page.getByText("token 2 of")).toBeVisible();

  await button(page, "Next prompt").click({ clickCount: 2 });
  await expect(page.getByRole("alert").filter({ hasText: "traces" })).toContainText("the server could not be reached");
  await page.getByRole("link", { name: "Figures" }).click();
  await expect(page.getByRole("alert")).toContainText("could not be fetched");
  await context.setOffline(false);
  await button(page, "Reload the page").click();
  await expect(page.locator("#table-1")).toContainText("1.5");
});

test("a download that hangs takes the last prompt's texts away, and can be started again", async ({ page }) => {
  await page.goto(`${app.url}#/explore?prompt=scene-001`);
  await expect(sentence(page)).toBeVisible();
  const cancelled = page.waitForEvent("requestfailed", (request) => request.url().includes("/traces/"));
  let hangs = true;
  await page.route("**/traces/*", (route) => hangs || route.continue());
  await button(page, "Previous prompt").click();
  await expect(page.getByText("Loading this prompt’s traces")).toBeVisible();
  await expect(page.locator("[data-temperature]")).toHaveCount(0);
  hangs = false;
  await button(page, "Try again").click();
  await cancelled;
  const id = new URLSearchParams(page.url().split("?")[1]).get("prompt");
  await expect(page.locator("[data-temperature]").first()).toHaveAccessibleName(`Trace ${id}@0.3`);
});

test("a list of studies, rankings or recordings that fails is not taken for an empty one", async ({ page }) => {
  await page.route(/studies\/index\.json|rankings\.csv/, (route) => route.fulfill({ status: 503 }));
  await page.goto(`${app.url}#/rate`);
  await expect(page.getByRole("alert")).toContainText(/rankings could not be read.*HTTP 503/);
  await button(page, /^Study/).click();
  const menu = page.getByRole("complementary", { name: "Studies" });
  await expect(menu.getByRole("alert")).toContainText(/could not be listed.*HTTP 503/);
  await page.unrouteAll();
  await menu.getByRole("button", { name: "Try again" }).click();
  await expect(menu.getByRole("listitem").first()).toContainText("500 prompts");
  await expect(page.getByRole("alert")).toHaveCount(0);

  await page.route("**/study.json", (route) => route.fulfill({ status: 503 }));
  await page.goto(`${app.url}#/live`);
  await page.reload();
  await expect(page.getByRole("main")).toContainText(/recordings could not be loaded.*HTTP 503/);
});
