import { expect, test } from "vitest";
import { CLAIMS } from "../src/analysis/claims.ts";
import { SHARED_RULES } from "../src/analysis/scorecard.ts";
import { GLOSSARY } from "../src/app/shell/glossary.ts";
import { NEEDS, SECTIONS } from "../src/figures/figures.ts";
import { listColumns } from "../src/metrics/columns.ts";
import { METRIC, metricsAt } from "../src/metrics/metrics.ts";

// `npx vitest run test/docs.test.ts -u` rewrites these pages.

function table(head: string[], rows: string[][]) {
  const line = (cells: string[]) => `| ${cells.map((cell) => cell.replaceAll("|", "\\|")).join(" | ")} |`;
  return [line(head), `|${"---|".repeat(head.length)}`, ...rows.map(line)].join("\n");
}

test("docs/metrics.md is the tables of metrics and of columns", async () => {
  const columns = (...kinds: string[]) => listColumns([1.5]).filter(({ kind }) => kinds.includes(kind));
  const plain = (listed) =>
    table(
      ["Id", "Name", "Unit", "Meaning"],
      listed.map(({ id, name, unit, meaning }) => [`\`${id}\``, name, unit, meaning]),
    );
  const blocks = [
    "# Metrics",
    "This page says what each id in a table, a file or a link means. It is made from the tables in `src/metrics`.",
    "## Of one position",
    "A metric with 90 in its id also comes with 95 and 99. Those marked † are shown in the app, but not aggregated into\nfeatures.",
    table(
      ["Id", "Name", "Formula", "Meaning"],
      metricsAt(90).map((m) => [`\`${m.id}\`${m.hasFeatures ? "" : " †"}`, m.name, m.formula, m.meaning]),
    ),
    "A feature sums up one of these over a trace, and its id ends in how. Only the drawn token's two metrics have a minimum.",
    table(
      ["Id", "Name"],
      columns("feature")
        .filter(({ metric }) => metric === METRIC.chosen_p)
        .map(({ id, name }) => [`\`${id}\``, name]),
    ),
    "## Of a whole trace",
    "These are features as they stand, and are not the paper's.",
    table(
      ["Id", "Name", "Formula", "Meaning"],
      columns("sequence").map((m) => [`\`${m.id}\``, m.name, m.formula, m.meaning]),
    ),
    "## Baselines and controls",
    "A feature is worth having only if it follows the rankings better than these do.",
    plain(columns("baseline", "control")),
    "## Diagnostics",
    "These serve [the checks](method.md#the-checks) and other figures, and are not ranked among the features. Those shown for T = 1.5 exist for\neach of a study's temperatures, if it has at most 16. Those shown from token 9 exist for each stretch of a trace: the\nstretches start at tokens 1, 2, 3, 5, 9, 17, 33, 65, 129 and 257.",
    plain(columns("diagnostic").filter(({ start = 9 }) => start === 9)),
  ];
  await expect(`${blocks.join("\n\n")}\n`).toMatchFileSnapshot("../docs/metrics.md");
});

test("docs/scorecard.md is the table of claims", async () => {
  const blocks = [
    "# The scorecard",
    "Figures opens on a verdict for each claim of the paper, and `thermoscope analyze STUDY` prints the same. This page gives\nthe rules that decide them, and [the method](method.md) defines their terms. It is made from `src/analysis/claims.ts`.",
    "## Rules for every claim",
    SHARED_RULES.map((rule) => `- ${rule}`).join("\n"),
    "The ranks are those of panel `llm`, or else of the first other panel that is not `human`, or else of `human`. The page's\nfilter can choose another. Against people, the reported values are the paper's for people. The sentence above the\nscorecard sums up the first four claims as the collapse, and then `top-feature` and `lead`.",
    ...CLAIMS.flatMap(({ topic, claims }) => [
      `## ${topic}`,
      table(
        ["Id", "The paper says", "Reported", "What is measured"],
        claims.map(({ id, says, note, reported, rule }) => [
          `\`${id}\``,
          note ? `${says}. ${note}` : says,
          reported("llm"),
          rule.replace(/\w+_\w+/g, "`$&`"),
        ]),
      ),
    ]),
  ];
  await expect(`${blocks.join("\n\n")}\n`).toMatchFileSnapshot("../docs/scorecard.md");
});

test("docs/figures.md is the table of figures", async () => {
  const blocks = [
    "# The figures",
    "To link to a figure, put its id in the address, as in `#/figures?figure=figure-3`. A figure with a command can also be\nprinted by [`thermoscope figure`](commands.md#figure-precision). This page is made from `src/figures/figures.ts`.",
    ...SECTIONS.flatMap(({ heading, figures }) => [
      `## ${heading}`,
      table(
        ["Id", "Figure", "Besides the study's features, it needs", "Command"],
        figures.map(({ id, name, needs, command }) => [
          `\`${id}\``,
          name,
          needs.map((need) => NEEDS[need]).join("; "),
          command ? `\`figure ${command}\`` : "",
        ]),
      ),
    ]),
  ];
  await expect(`${blocks.join("\n\n")}\n`).toMatchFileSnapshot("../docs/figures.md");
});

test("docs/glossary.md is the list of terms", async () => {
  const blocks = [
    "# Glossary",
    "Look here for a word that the app or this manual uses. “The paper” is always\n[“Before and After Temperature”](https://arxiv.org/abs/2606.01451). This page and the app's **Guide** are both made from\n`src/app/shell/glossary.ts`.",
    ...GLOSSARY.flatMap(({ topic, terms }) => [
      `## ${topic}`,
      ...terms.flatMap(({ term, meaning, detail }) => [`### ${term}`, detail ? `${meaning} ${detail}` : meaning]),
    ]),
  ];
  await expect(`${blocks.join("\n\n")}\n`).toMatchFileSnapshot("../docs/glossary.md");
});
