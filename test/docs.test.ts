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

const example = (args: string) => `\`\`\`sh\nnpx thermoscope ${args}\n\`\`\``;

test("docs/metrics.md is the tables of metrics and of columns", async () => {
  const columns = (...kinds: string[]) => listColumns([1.5]).filter(({ kind }) => kinds.includes(kind));
  const plain = (listed) =>
    table(
      ["Id", "Name", "Unit", "Meaning"],
      listed.map(({ id, name, unit, meaning }) => [`\`${id}\``, name, unit, meaning]),
    );
  const blocks = [
    "# Metrics",
    "This page says what each id in a table, a file or a link means. For example, `n90_p__p10` is the metric `n90_p`, summed up\nover a text by its 10th percentile. The page is made from the tables in `src/metrics`. This command writes every metric\nat every token of a study:",
    example("export public/studies/sweep-135m --tokens my-tokens.csv"),
    "## Of one position",
    "A metric with 90 in its id also comes with 95 and 99. Those marked † are shown in the app, but not aggregated into\nfeatures.",
    table(
      ["Id", "Name", "Formula", "Meaning"],
      metricsAt(90).map((m) => [`\`${m.id}\`${m.hasFeatures ? "" : " †"}`, m.name, m.formula, m.meaning]),
    ),
    "A feature sums up one of these metrics over a trace, and the end of its id says how. The table shows the endings for one\nmetric. Only `chosen_p` and `chosen_q` have a minimum.",
    table(
      ["Id", "Name"],
      columns("feature")
        .filter(({ metric }) => metric === METRIC.chosen_p)
        .map(({ id, name }) => [`\`${id}\``, name]),
    ),
    "## Of a whole trace",
    "These features describe a whole trace directly, and do not come from the paper.",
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
    "Read this page to learn why a claim of the paper got its verdict. It gives the rules that decide the scorecard, and\n[the method](method.md) defines their terms. It is made from `src/analysis/claims.ts`. Figures opens on the scorecard, and this\ncommand prints it:",
    example("analyze public/studies/main"),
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
    "Use this list to link to a figure, or to learn what a study needs for it to be drawn. It is made from\n`src/figures/figures.ts`. A link has the figure's id, as in `#/figures?figure=figure-3`. A figure that has a\n[command](commands.md#figure-precision) can also be printed as text:",
    example("figure cliff public/studies/sweep-135m"),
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
