import "../live/live.css";
import "./present.css";
import { type CSSProperties, useEffect } from "react";
import { modelName } from "../../trace/provenance.ts";
import { Faults } from "../live/Faults.tsx";
import { describeWait, Loading, useStateWord } from "../live/LiveStatus.tsx";
import { describePick, type Run } from "../live/state/run.ts";
import { FULL_SPEED, isBusy, PACES } from "../live/state/state.ts";
import { Transport } from "../live/Transport.tsx";
import { live, useLive } from "../live/use-live.ts";
import { navigate } from "../navigation.ts";
import { Caveats } from "../reading/Caveats.tsx";
import { Definitions } from "../ui/Definitions.tsx";
import { IconButton } from "../ui/Icon.tsx";
import { Menu } from "../ui/Menu.tsx";
import { useKeys } from "../ui/use-keys.ts";
import { Clicker } from "./Clicker.tsx";
import { OfferLists } from "./OfferLists.tsx";
import { Stage } from "./Stage.tsx";
import { fillScreen } from "./screen.ts";
import { useTalk } from "./use-talk.ts";

const KEYS_ID = "presenter-keys";
const KEYS = [
  ["PgDn →", "One token on, and after the last, the next prompt"],
  ["PgUp ←", "One token back, and before the first, the prompts"],
  ["Space . B", "Play or pause; a clicker’s blank-screen button sends one of these"],
  ["↑ ↓", "Follow another lane"],
  ["+ −", "Heat or cool that lane"],
  ["< >", "A slower or faster pace"],
  ["A", "Go to where that lane comes apart; again, to where the next one does"],
  ["D", "Draw 1,000 times"],
  ["T", "Give that lane a cut, top-p 0.9 before temperature, or take its cut away"],
  ["R", "Replay from the start"],
  ["P", "Choose another prompt"],
  ["F", "Full screen"],
  ["Q", "Leave"],
];
/** A room can follow this. */
const TALKING_PACE = 4;
/** A longer prompt is set smaller, so that it takes about the same room. */
const FULL_SIZE_CHARACTERS = 130;

function changePace(by: number): void {
  const { pace } = live.store.getState();
  live.configure({ pace: PACES[PACES.indexOf(pace) + by] ?? pace });
}

function Label({ run }: { run: Run }) {
  const word = useStateWord(run);
  const { model, unverified } = run.traces[0].provenance;
  const pick = describePick(run);
  const isLive = ["Writing", "Paused", "Stopped", "Finished"].includes(word);
  return (
    <p className="label">
      <b>{isLive ? word.replace("Writing", "Live") : word}</b> {modelName({ model, unverified })}
      {pick && ` · ${pick}`}
    </p>
  );
}

/** Only the lanes and the leak, large. It is Live's run, model and settings. */
export default function Present() {
  const run = useLive((state) => state.run);
  const status = useLive((state) => state.status);
  const busy = useLive(isBusy);
  const { staged, lists, marked, take, toggleChoosing, back, forward } = useTalk();
  const leave = () => navigate({ route: "live" });

  useEffect(() => {
    const { pace } = live.store.getState();
    live.rewindIfFinished();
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
    p: toggleChoosing,
    f: () => (document.fullscreenElement ? document.exitFullscreen() : fillScreen()),
    q: leave,
  });

  const title = staged ? (staged.prompt.text ?? staged.prompt.id) : "What does temperature do?";
  const titleScale = Math.min(1, Math.sqrt(FULL_SIZE_CHARACTERS / title.length));
  return (
    <div className="present">
      <header>
        {/* biome-ignore lint/a11y/noNoninteractiveTabindex: a very long prompt scrolls */}
        <h1 tabIndex={0} dir="auto" style={{ "--scale": titleScale } as CSSProperties}>
          {title}
        </h1>
        {staged && <Label run={staged} />}
      </header>
      {(status === "loading" || (busy && !staged)) && (
        <p className="live-status" role="status">
          {status === "loading" ? <Loading /> : describeWait(status)}
        </p>
      )}
      <Faults marked={marked} onTake={take} />
      {staged && <Caveats traces={staged.traces} />}
      {staged ? <Stage run={staged} /> : !busy && <OfferLists lists={lists} marked={marked} onTake={take} />}
      <footer>
        {staged && <Transport />}
        <Clicker back={back} forward={forward} />
        {run && (
          <button type="button" onClick={toggleChoosing}>
            {staged ? "Prompts" : "Back to the run"}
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
