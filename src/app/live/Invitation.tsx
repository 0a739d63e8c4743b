import { truncates } from "../../trace/sampler.ts";
import { listNames } from "../../util/format.ts";
import { parseLanes } from "../lanes.ts";
import { useView } from "../navigation.ts";
import { RunSummary } from "./Runs.tsx";
import { useLive } from "./use-live.ts";
import { useOffers } from "./use-offers.ts";
import { usePlan } from "./use-plan.ts";

/** What Live will do with a prompt. */
export function Welcome() {
  const lanes = parseLanes(useView((view) => view.lanes));
  const scoring = useLive((state) => state.scoring);
  const isRaw = useLive((state) => state.framing.raw_prompt);
  const writes = usePlan().entry?.isBase || isRaw ? "continues it" : "answers it";
  const temperatures = listNames([...new Set(lanes.map(({ temperature }) => `${temperature}`))]);
  const samplers = lanes.some(truncates) ? ", with the cuts under Sampler" : "";
  return (
    <header>
      <h1>{scoring ? "See what the model makes of your text" : "See what temperature does to your prompt"}</h1>
      <p>
        A small model {scoring ? "reads it" : writes} at T&nbsp;=&nbsp;{temperatures}
        {samplers}. It runs in this browser, so what you type goes nowhere.
      </p>
    </header>
  );
}

/** A few ways to begin without typing. */
export function Invitation() {
  return (
    <div className="invitation">
      {useOffers(useLive((state) => state.draft)).map(({ title, about, offers }) => (
        <section key={title}>
          <h2>{title}</h2>
          <ul>
            {offers.map((offer) => (
              <li key={offer.id}>
                {offer.kind === "way" && <p>{about}</p>}
                <button type="button" onClick={offer.take}>
                  <span className="two-lines" dir="auto">
                    {offer.label}
                  </span>
                  {offer.saved && <RunSummary saved={offer.saved} />}
                </button>
              </li>
            ))}
          </ul>
        </section>
      ))}
    </div>
  );
}
