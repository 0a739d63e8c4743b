// The page's first download and its interactions, on the bundled study.
import { startApp } from "./browser.ts";
import { timeInteractions } from "./interactions.ts";

export default async function pages(): Promise<void> {
  const app = await startApp();
  await timeInteractions(app).finally(app.close);
}
