import { defineConfig } from "vitest/config";
import { BaseSequencer, type TestSpecification } from "vitest/node";

const toPaths = (names: string[]) => names.map((name) => `test/${name}.test.ts`);

/** These keep every core busy themselves, so they run one at a time, after the others. */
const ON_EVERY_CORE = toPaths(["real-capture", "llama-cpp"]);
/** These start first, since one that started late would run on alone while a core stood idle. */
const LONGEST = toPaths(["package", "real-model", "import-files", "real-gpt2"]);

class LongestFirst extends BaseSequencer {
  override async sort(files: TestSpecification[]) {
    const longest = LONGEST.flatMap((path) => files.filter(({ moduleId }) => moduleId.endsWith(path)));
    return [...new Set([...longest, ...(await super.sort(files))])];
  }
}

export default defineConfig({
  test: {
    setupFiles: ["test/support/each-file.ts"],
    testTimeout: 180_000,
    hookTimeout: 180_000,
    sequence: { sequencer: LongestFirst },
    projects: [
      { extends: true, test: { name: "light", include: ["test/**/*.test.ts"], exclude: ON_EVERY_CORE, maxWorkers: 2 } },
      { extends: true, test: { name: "heavy", include: ON_EVERY_CORE, maxWorkers: 1, sequence: { groupOrder: 1 } } },
    ],
  },
});
