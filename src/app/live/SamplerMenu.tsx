import { useState } from "react";
import { type Sampler, truncates } from "../../trace/sampler.ts";
import { PAPER_TEMPERATURES } from "../../trace/trace.ts";
import { parseLanes, printLanes } from "../lanes.ts";
import { navigate, useView } from "../navigation.ts";
import { CutSelect } from "../ui/CutSelect.tsx";
import { IconButton } from "../ui/Icon.tsx";
import { Menu } from "../ui/Menu.tsx";
import { NumberField } from "../ui/NumberField.tsx";
import { MOST_LANES, SLIDER } from "../url.ts";
import { CutFields } from "./CutFields.tsx";
import { canGrow, listLanes } from "./state/run.ts";
import { live, useLive } from "./use-live.ts";

/** What a new lane starts at: the first of these that no lane has. */
const SUGGESTED = [1, 1.5, 0.3, 0.8];
const COMPARED_CUTS = [{}, { top_p: 0.9 }, { min_p: 0.1 }];

const setLanes = (lanes: Sampler[]) => navigate({ lanes: printLanes(lanes) }, "lanes");

/** The usual sets of lanes, each in one click. Cuts are compared at the hottest lane's temperature. */
function Comparisons({ lanes }: { lanes: Sampler[] }) {
  const hottest = Math.max(...lanes.map(({ temperature }) => temperature)) || 1;
  const sets: [label: string, lanes: Sampler[]][] = [
    ["Compare temperatures", PAPER_TEMPERATURES.map((temperature) => ({ temperature }))],
    [`Compare cuts at T = ${hottest}`, COMPARED_CUTS.map((cut) => ({ temperature: hottest, ...cut }))],
  ];
  return (
    <p className="fields comparisons">
      {sets.map(([label, set]) => {
        const isOn = printLanes(set) === printLanes(lanes);
        return (
          <button
            key={label}
            type="button"
            className={isOn ? "on" : undefined}
            aria-pressed={isOn}
            onClick={() => setLanes(set)}
          >
            {label}
          </button>
        );
      })}
    </p>
  );
}

function Lanes({ lanes }: { lanes: Sampler[] }) {
  const [adjusted, setAdjusted] = useState<number>();
  // The rows stand for the lanes on screen, from left to right, only while there are as many of each.
  const reachesRun = useLive(({ run }) => {
    const onScreen = listLanes(run);
    return onScreen.length === lanes.length && onScreen.some(canGrow);
  });
  function edit(i: number, change: (sampler: Sampler) => Sampler): void {
    setLanes(lanes.with(i, change(lanes[i])));
    if (reachesRun) live.turn(listLanes(live.store.getState().run)[i].id, change);
  }
  const suggested = SUGGESTED.find((t) => lanes.every(({ temperature }) => temperature !== t)) ?? 1;
  return (
    <>
      {lanes.map((lane, i) => (
        // biome-ignore lint/suspicious/noArrayIndexKey: two lanes may have the same sampler
        <div key={i}>
          <p className="fields">
            <span>T&nbsp;=</span>
            <NumberField
              aria-label={`Lane ${i + 1}`}
              {...SLIDER}
              disabled={lane.temperature === 0}
              value={lane.temperature}
              onChange={(temperature) => temperature && edit(i, (sampler) => ({ ...sampler, temperature }))}
            />
            <CutSelect
              aria-label={`Cut of lane ${i + 1}`}
              value={lane}
              greedy={{ isOn: lane.temperature === 0, choose: () => edit(i, () => ({ temperature: 0 })) }}
              onChange={(cut) => edit(i, ({ temperature }) => ({ temperature: temperature || 1, ...cut }))}
            />
            <button
              type="button"
              className={adjusted === i ? "on" : "quiet"}
              aria-label={`Adjust lane ${i + 1}`}
              aria-expanded={adjusted === i}
              disabled={lane.temperature === 0}
              onClick={() => setAdjusted(adjusted === i ? undefined : i)}
            >
              Adjust
            </button>
            <IconButton
              icon="close"
              label={`Remove lane ${i + 1}`}
              off={lanes.length === 1}
              onClick={() => {
                setAdjusted(undefined);
                setLanes(lanes.toSpliced(i, 1));
              }}
            />
          </p>
          {adjusted === i && lane.temperature > 0 && (
            <CutFields value={lane} onChange={(change) => edit(i, (sampler) => ({ ...sampler, ...change }))} />
          )}
        </div>
      ))}
      <p className="fields">
        <button
          type="button"
          aria-disabled={lanes.length === MOST_LANES}
          onClick={() => lanes.length < MOST_LANES && setLanes([...lanes, { temperature: suggested }])}
        >
          Add a lane
        </button>
        {reachesRun && <small>A change in a row also applies to that lane on screen, from its next token.</small>}
      </p>
    </>
  );
}

/** Sets how many lanes there are, and how each draws. */
export function SamplerMenu() {
  const lanes = parseLanes(useView((view) => view.lanes));
  return (
    <Menu label="Sampler" buttonClass={lanes.some(truncates) ? "on" : undefined} className="tool sampler-menu">
      {() => (
        <>
          <h2>Sampler</h2>
          <p>The next run writes one text for each row. A cut drops the unlikely tokens before the draw.</p>
          <Comparisons lanes={lanes} />
          <Lanes lanes={lanes} />
        </>
      )}
    </Menu>
  );
}
