import { expect, test } from "vitest";
import { cli } from "./support/cli.ts";
import { FIXTURE_STUDY } from "./support/paths.ts";

test("bad usage exits with 2", async () => {
  expect((await cli(["import", "file"])).code).toBe(2);
  expect((await cli(["analyze", FIXTURE_STUDY, "--scope", "tail"])).code).toBe(2);
  expect((await cli(["--help"])).code).toBe(0);
});
