import { useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { MAIN_STUDY } from "../../study/listing.ts";
import type { Study } from "../../study/reader.ts";
import { useView } from "../navigation.ts";
import { studyQuery } from "../queries.ts";
import { Loaded, Retry } from "../ui/Loading.tsx";
import { Notice } from "../ui/Notice.tsx";

/** Opens a study for a page that needs one, by default the one that the URL names, or says why it cannot. */
export function WithStudy({ name, children }: { name?: string; children: (study: Study) => ReactNode }) {
  const opened = useView((view) => name ?? view.study);
  const elsewhere = (
    <>
      {opened !== MAIN_STUDY && <a href="#/explore">Open this site’s study</a>}
      <a href="#/live">Generate your own in Live</a>
    </>
  );
  return (
    <Loaded query={useQuery(studyQuery(opened))} what="the study" otherwise={elsewhere}>
      {(study) =>
        study.manifest.prompts.length > 0 ? (
          children(study)
        ) : (
          <Notice title="This study has no traces yet" detail="Its capture may still be running.">
            <Retry /> {elsewhere}
          </Notice>
        )
      }
    </Loaded>
  );
}
