import { Fragment, memo } from "react";
import { plural } from "../../core/format.ts";
import { useStudy } from "../../state/study.ts";
import { modelName } from "../shell/model-name.ts";

const MOST_SOURCES = 5;

/** Where the numbers come from, as the study's manifest records it. */
export const AboutStudy = memo(() => {
  const manifest = useStudy((state) => state.study?.manifest);
  if (!manifest) return null;
  const { provenance, prompts, temperatures, description } = manifest;
  const names = [...new Set(provenance.map(modelName))];
  return (
    <>
      <button type="button" className="quiet about" popoverTarget="about-study" title="About this study">
        <span className="long">{names.length === 1 ? names[0] : plural(names.length, "source")}</span>
        <span className="short">Study</span>
      </button>
      <aside id="about-study" className="card" popover="auto" aria-label="About this study">
        <h2>About this study</h2>
        {description && <p>{description}</p>}
        <p>
          {plural(prompts.length, "prompt")} at T = {temperatures.join(", ")}. Every number shown is computed in this
          page from the recorded logits.
        </p>
        {provenance.slice(0, MOST_SOURCES).map((source) => (
          <dl key={JSON.stringify(source)}>
            {Object.entries(source).map(([key, value]) => (
              <Fragment key={key}>
                <dt>{key.replaceAll("_", " ")}</dt>
                <dd>{typeof value === "string" ? value : JSON.stringify(value, null, 1).replace(/^\{|\}$|"/g, "")}</dd>
              </Fragment>
            ))}
          </dl>
        ))}
        {provenance.length > MOST_SOURCES && <p>And {plural(provenance.length - MOST_SOURCES, "more source")}.</p>}
      </aside>
    </>
  );
});
