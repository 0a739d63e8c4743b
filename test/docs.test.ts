import { expect, test } from "vitest";
import { metricsAt } from "../src/metrics/metrics.ts";
import { SEQUENCE_METRICS } from "../src/metrics/sequence.ts";

test("docs/metrics.md is the metric table (`npx vitest run -u test/docs.test.ts` rewrites it)", async () => {
  const cell = (text: string) => text.replaceAll("|", "\\|");
  const rows = metricsAt(90).map((m) => `| \`${m.id}\`${m.featured ? "" : " †"} | ${cell(m.formula)} | ${m.meaning} |`);
  const page = [
    "# Metrics",
    "",
    "Made from `src/metrics/metrics.ts`. A metric with 90 in its id also comes with 95 and 99. Those marked † are shown in",
    "the app, but not aggregated into features.",
    "",
    "| Id | Formula | Meaning |",
    "|---|---|---|",
    ...rows,
    "",
    "## Of a whole trace",
    "",
    "Made from `src/metrics/sequence.ts`. These are features as they stand, and are not the paper's.",
    "",
    "| Id | Formula | Meaning |",
    "|---|---|---|",
    ...SEQUENCE_METRICS.map((m) => `| \`${m.id}\` | ${m.formula} | ${m.meaning} |`),
    "",
  ];
  await expect(page.join("\n")).toMatchFileSnapshot("../docs/metrics.md");
});
