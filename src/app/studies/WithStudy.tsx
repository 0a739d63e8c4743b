import type { ReactNode } from "react";
import { MAIN_STUDY } from "../../study/listing.ts";
import type { Study } from "../../study/reader.ts";
import { useView } from "../navigation.ts";
import { useOpenStudy } from "../queries.ts";
import { Loaded, Retry } from "../ui/Loading.tsx";
import { Notice } from "../ui/Notice.tsx";

/** Opens the study for a page that needs one, or says why it cannot. */
export function WithStudy({ children }: { children: (study: Study) => ReactNode }) {
  const isMain = useView((view) => view.study === MAIN_STUDY);
  const elsewhere = (
    <>
      {!isMain && <a href="#/explore">Open this site’s study</a>}
      <a href="#/live">Generate your own in Live</a>
    </>
  );
  return (
    <Loaded query={useOpenStudy()} what="the study" otherwise={elsewhere}>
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
