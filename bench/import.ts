// Importing a dump of the paper's size, by the command and in the page.
import { appendFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { GRID } from "../src/math/logits.ts";
import { BUNDLED_STUDY } from "../src/site/site-studies.ts";
import { openStudyFolder } from "../src/study/stores/node/folder.ts";
import { count } from "../src/util/format.ts";
import { startApp, watchLongTasks } from "./browser.ts";
import { type BenchOptions, inScratch, thermoscope } from "./support.ts";

const PAPER_LOGITS = 59e6;

/** The bundled traces over and over, as a dump has them: named, unrounded, and with no tail. Gives the logits written. */
async function writeDump(path: string, wanted: number): Promise<number> {
  const study = await openStudyFolder(BUNDLED_STUDY);
  const vocabulary = await study.vocabulary();
  const spare = [...vocabulary.keys()];
  const lines: { id: string; rest: string[]; logits: number }[] = [];
  for (const prompt of study.manifest.prompts) {
    const entry = { id: prompt.id, rest: [] as string[], logits: 0 };
    for (const { temperature, k, end, steps } of await study.traces(prompt)) {
      const json = steps.map(({ id, depth, rank, head, ids: named }, position) => {
        // The bundled study names only its top candidates, so the others borrow ids.
        const own = new Set(named);
        for (let i = position * 97 + id; own.size < head.length; i += 31)
          if (own.size + 1 === rank) own.add(id);
          else if (spare[i % spare.length] !== id) own.add(spare[i % spare.length]);
        const ids = [...own.add(id)];
        const logits = ids.map((_, i) => Number((20 - (head[i] ?? depth ?? 0) / GRID).toFixed(5)));
        entry.logits += logits.length;
        return { id, ids, logits, tokens: ids.map((each) => vocabulary.get(each) ?? "?") };
      });
      entry.rest.push(JSON.stringify({ prompt: prompt.text, temperature, k, end, steps: json }).slice(1));
    }
    lines.push(entry);
  }
  let written = 0;
  for (let i = 0; written < wanted; i++) {
    const { id, rest, logits } = lines[i % lines.length];
    appendFileSync(path, rest.map((line) => `{"prompt_id":"${id}-${i}",${line}\n`).join(""));
    written += logits;
  }
  return written;
}

async function inPage(dump: string): Promise<void> {
  const app = await startApp();
  const page = await app.open("");
  await page.getByRole("button", { name: /^Study/ }).click();
  const longTasks = await watchLongTasks(page);
  const start = performance.now();
  await page.locator("input[type=file]").first().setInputFiles(dump);
  await page.getByRole("heading", { name: /^Opened/ }).waitFor();
  const seconds = (performance.now() - start) / 1000;
  console.log(`In the page: ${seconds.toFixed(1)} s; tasks over 50 ms: ${JSON.stringify(await longTasks())}`);
  await app.close();
}

export default async function importing({ large }: BenchOptions): Promise<void> {
  for (const times of large ? [1, 10] : [1]) {
    await inScratch(async (folder) => {
      const dump = join(folder, "dump.jsonl");
      const logits = await writeDump(dump, times * PAPER_LOGITS);
      const { seconds, gigabytes } = thermoscope("import", dump, "--out", join(folder, "study"));
      const size = `${count(logits)} logits, ${(statSync(dump).size / 1e9).toFixed(1)} GB`;
      console.log(`${size}: ${seconds.toFixed(1)} s, peak ${gigabytes.toFixed(2)} GB`);
      if (times === 1) await inPage(dump);
    });
  }
}
