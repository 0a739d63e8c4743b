import { truncateSync } from "node:fs";
import { dirname } from "node:path";
import { expect, test } from "vitest";
import { noteSiteSize } from "../src/site/build-site.ts";
import { scratchFile } from "./support/paths.ts";

test("a site says so when it is more than GitHub Pages holds", () => {
  const file = scratchFile("small");
  expect(noteSiteSize(dirname(file))).toBeUndefined();
  truncateSync(file, 1.2e9);
  expect(noteSiteSize(dirname(file))).toContain("takes 1.20 GB, and GitHub Pages holds 1 GB");
});
