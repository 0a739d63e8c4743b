import "../live/live.css";
import "./present.css";
import { useEffect, useState } from "react";
import { modelName } from "../../trace/provenance.ts";
import { lastSampler, truncationName } from "../../trace/sampler.ts";
import { EmptyState } from "../live/EmptyState.tsx";
import { Faults } from "../live/Faults.tsx";
import { useHeat } from "../live/LaneHeat.tsx";
import { Loading, useStateWord } from "../live/LiveStatus.tsx";
import { fillScreen } from "../live/LiveTools.tsx";
import type { Run } from "../live/state/run.ts";
import { FULL_SPEED, PACES } from "../live/state/state.ts";
import { Transport } from "../live/Transport.tsx";
import { live, useLive } from "../live/use-live.ts";
import { useStage } from "../live/use-stage.ts";
import { navigate } from "../navigation.ts";
import { Caveats } from "../reading/Caveats.tsx";
import { useKeys } from "../reading/use-token-keys.ts";
import { Definitions } from "../ui/Definitions.tsx";
import { IconButton } from "../ui/Icon.tsx";
import { Menu } from "../ui/Menu.tsx";
import { Stage } from "./Stage.tsx";

const KEYS_ID = "presenter-keys";
const KEYS = [
  ["PgDn →", "One token on"],
  ["PgUp ←", "One token back"],
  ["Space . B", "Play or pause; a clicker’s blank-screen button sends one of these"],
  ["↑ ↓", "Follow another lane"],
  ["+ −", "Heat or cool that lane"],
  ["< >", "A slower or faster pace"],
  ["D", "Draw 1,000 times"],
  ["T", "Plug the leak with top-p 0.9 before temperature, or unplug it"],
  ["R", "Replay from the start"],
  ["P", "Choose another prompt"],
  ["F", "Full screen"],
  ["Q", "Leave"],
];
/** A room can follow this. */
const TALKING_PACE = 4;

function changePace(by: number): void {
  const { pace } = live.store.getState();
  live.configure({ pace: PACES[PACES.indexOf(pace) + by] ?? pace });
}

function Label({ run }: { run: Run }) {
  const word = useStateWord(run);
  const { traces, followed } = useStage(run);
  const cuts = truncationName(lastSampler(traces[followed]));
  const wanted = useLive((state) => truncationName(state.truncation));
  const next = useHeat(traces[followed]).turnable && wanted !== cuts && `next: ${wanted || "no cut"}`;
  const isLive = ["Writing", "Paused", "Stopped", "Finished"].includes(word);
  return (
    <p className="label">
      <b>{isLive ? word.replace("Writing", "Live") : word}</b> {modelName({ model: run.traces[0].provenance.model })}
      {[cuts, next].map((note) => note && ` · ${note}`)}
    </p>
  );
}

/** Only the lanes and the leak, large. It is Live's run, model and settings. */
export default function Present() {
  const run = useLive((state) => state.run);
  const loading = useLive((state) => state.status === "loading");
  const [choosing, setChoosing] = useState(false);
  const leave = () => navigate({ route: "live" });
  function choose(): void {
    live.pause();
    setChoosing(!choosing);
  }

  useEffect(() => {
    const { pace } = live.store.getState();
    if (pace === FULL_SPEED) live.configure({ pace: TALKING_PACE });
    return () => {
      live.configure({ pace });
      if (document.fullscreenElement) document.exitFullscreen();
    };
  }, []);
  useKeys({
    "?": () => document.getElementById(KEYS_ID)?.togglePopover(),
    "<": () => changePace(-1),
    ">": () => changePace(1),
    p: choose,
    f: () => (document.fullscreenElement ? document.exitFullscreen() : fillScreen()),
    q: leave,
  });

  const staged = !choosing && run;
  // With only a clicker in hand, the first prompt on offer is the way to begin.
  function begin(): void {
    // A recording that has just been chosen may still be on its way.
    if (live.store.getState().status !== "opening")
      document.querySelector<HTMLElement>(".invitation .choices button")?.click();
  }
  useKeys(staged ? {} : { PageDown: begin, ArrowRight: begin }, { repeat: false });
  return (
    <div className="present">
      <header>
        <h1 dir="auto">{staged ? (run.prompt.text ?? run.prompt.id) : "What does temperature do?"}</h1>
        {staged && <Label run={run} />}
      </header>
      {loading && (
        <p className="live-status" role="status">
          <Loading />
        </p>
      )}
      <Faults />
      {staged && <Caveats traces={run.traces} />}
      {staged ? <Stage run={run} /> : !loading && <EmptyState onChoose={() => setChoosing(false)} />}
      <footer>
        {staged && <Transport />}
        {run && (
          <button type="button" onClick={choose}>
            {choosing ? "Back to the run" : "Prompts"}
          </button>
        )}
        <Menu label="Keys" id={KEYS_ID}>
          {() => <Definitions of={KEYS} keys />}
        </Menu>
        <IconButton icon="close" label="Leave presenter mode" keys="Q" onClick={leave} />
      </footer>
    </div>
  );
}
