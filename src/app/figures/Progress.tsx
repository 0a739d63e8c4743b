import { plural } from "../../util/format.ts";
import { useProgress } from "../studies/summaries.ts";

/** Shows while features are being computed from the logits. */
export function Progress() {
  const job = useProgress((jobs) => Object.values(jobs).find(Boolean));
  if (!job) return null;
  return (
    <output className="fields working">
      <progress aria-label="Progress" value={job.done} max={job.total} />
      Computing from the logits: {job.done} of {plural(job.total, "prompt")}
    </output>
  );
}
