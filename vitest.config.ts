import { defineConfig } from "vitest/config";

/** These use every core themselves, so they run one at a time, after the others. */
const ON_EVERY_CORE = ["real-model", "real-gpt2", "capture", "llama-cpp", "bundled-study"].map(
  (name) => `test/${name}.test.ts`,
);

export default defineConfig({
  test: {
    setupFiles: ["test/support/each-file.ts"],
    testTimeout: 180_000,
    hookTimeout: 180_000,
    projects: [
      { extends: true, test: { name: "light", include: ["test/**/*.test.ts"], exclude: ON_EVERY_CORE, maxWorkers: 2 } },
      { extends: true, test: { name: "heavy", include: ON_EVERY_CORE, maxWorkers: 1, sequence: { groupOrder: 1 } } },
    ],
  },
});
