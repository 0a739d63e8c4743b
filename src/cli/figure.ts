import { basename, resolve } from "node:path";
import { analyzeStudy } from "../analysis/analyze-study.ts";
import { figureInput, type NamedStudy } from "../figures/context.ts";
import { FIGURES } from "../figures/figures.ts";
import { studyCaveats } from "../study/manifest.ts";
import { summarizeInThreads } from "../study/node/threads.ts";
import { openStudyFolder } from "../study/stores/node/folder.ts";
import { figureText } from "./figure-text.ts";

export const FIGURE_NAMES = FIGURES.flatMap(({ command }) => command ?? []).sort();

/** A figure of sweeps sets all the studies side by side. Any other is printed for each in turn. */
export async function figure(name: string, folders: string[]): Promise<void> {
  const [{ needs, build }] = FIGURES.filter(({ command }) => command === name);
  const isOfSweeps = needs.includes("sweeps");
  const studies: NamedStudy[] = [];
  for (const folder of folders) {
    const study = await openStudyFolder(folder);
    const scope = isOfSweeps && !study.lacksTail() ? "full" : "head";
    const { analysis, setAside } = await analyzeStudy(
      study,
      { scope, diagnostics: true, unranked: isOfSweeps },
      summarizeInThreads,
    );
    for (const note of [...studyCaveats(study.manifest), ...setAside]) console.error(`${folder}: ${note}`);
    studies.push({ name: basename(resolve(folder)), manifest: study.manifest, analysis });
  }
  const texts = (isOfSweeps ? [studies[0]] : studies).map((study, i) => {
    const spec = build(figureInput(study, { others: isOfSweeps ? studies : [study] }));
    const missing = needs.includes("samplers")
      ? "the study does not compare samplers"
      : "no trace is a sample of a condition";
    const place = isOfSweeps ? folders.join(", ") : folders[i];
    if (!spec?.chart) throw new Error(`${place}: ${spec?.lacks?.join(" ") ?? missing}`);
    const { description } = study.manifest;
    return [figureText(spec), ...(spec.aboutRaters && description ? [description] : [])].join("\n");
  });
  console.log(texts.join("\n"));
}
