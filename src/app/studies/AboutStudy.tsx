import { studyCaveats } from "../../study/manifest.ts";
import { arePlain, groupBySetup, setupName } from "../../trace/setups.ts";
import { plural } from "../../util/format.ts";
import { useOpenStudy } from "../queries.ts";
import { Definitions } from "../ui/Definitions.tsx";
import { ShownContext } from "./ShownContext.tsx";

const MOST_SOURCES = 5;

const describeField = ([key, value]: [string, unknown]) => [
  key.replaceAll("_", " "),
  typeof value === "string" ? value : JSON.stringify(value, null, 1).replace(/^[{[]|[}\]]$|"/g, ""),
];

/** Where the numbers come from, as the study's manifest records it. */
export function AboutStudy() {
  const study = useOpenStudy().data;
  if (!study) return null;
  const { manifest } = study;
  const { provenance, prompts, temperatures, conditions = [], description } = manifest;
  const setups = arePlain(conditions) ? [] : groupBySetup(conditions).map(([first]) => setupName(first, conditions));
  return (
    <>
      <h2>About this study</h2>
      {description && <p>{description}</p>}
      <p>
        {plural(prompts.length, "prompt")}
        {temperatures.length > 0 && ` at T = ${temperatures.join(", ")}`}
        {setups.length > 0 && `, with ${setups.join("; ")}`}. Every number shown is computed from the recorded logits.{" "}
        {studyCaveats(manifest).join(" ")}
      </p>
      {provenance.slice(0, MOST_SOURCES).map((source) => (
        <Definitions key={JSON.stringify(source)} of={Object.entries(source).map(describeField)} />
      ))}
      {provenance.length > MOST_SOURCES && <p>And {plural(provenance.length - MOST_SOURCES, "more source")}.</p>}
      {prompts.length > 0 && <ShownContext study={study} />}
    </>
  );
}
