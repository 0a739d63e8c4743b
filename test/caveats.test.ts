import { expect, test } from "vitest";
import { findCaveats } from "../src/study/manifest.ts";

test("each caveat of a study has an id, and a study with no shortfall has none", () => {
  const manifest = {
    provenance: [{ doubts: ["masked", "unverified"] }, { doubts: ["unverified"] }],
    prompts: [{ shortfall: { k: 5 } }, { shortfall: { positions: 2 } }],
    failed: [{ temperature: 1.5, cause: "timeout" }],
  };
  expect(findCaveats(manifest).map(({ id }) => id)).toEqual(["k", "positions", "unverified", "masked", "failed"]);
  expect(findCaveats({ provenance: [{}], prompts: [{}] })).toEqual([]);
});
