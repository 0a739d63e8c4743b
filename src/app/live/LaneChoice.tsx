import { navigate, useView } from "../navigation.ts";
import { IconButton } from "../ui/Icon.tsx";
import { Menu } from "../ui/Menu.tsx";
import { NumberField } from "../ui/NumberField.tsx";
import { MOST_LANES, parseLanes, SLIDER } from "../url.ts";

/** What a new lane starts at: the first of these that no lane has. */
const SUGGESTED = [1, 1.5, 0.3, 0.8];

export function LaneChoice() {
  const lanes = parseLanes({ lanes: useView((view) => view.lanes) });
  const set = (list: number[]) => navigate({ lanes: `${list}` }, "lanes");
  return (
    <Menu label="Lanes" face={`Lanes: ${lanes.join(" · ")}`} className="tool lane-choice">
      {() => (
        <>
          <h2>Lanes</h2>
          <p>The next run writes one text at each of these temperatures, as one batch.</p>
          {lanes.map((temperature, i) => (
            // biome-ignore lint/suspicious/noArrayIndexKey: two lanes may have the same temperature
            <p key={i} className="fields">
              <span>T =</span>
              <NumberField
                aria-label={`Lane ${i + 1}`}
                {...SLIDER}
                value={temperature}
                onChange={(value) => value && set(lanes.with(i, value))}
              />
              <IconButton
                icon="close"
                label={`Remove lane ${i + 1}`}
                off={lanes.length === 1}
                onClick={() => set(lanes.toSpliced(i, 1))}
              />
            </p>
          ))}
          <button
            type="button"
            aria-disabled={lanes.length === MOST_LANES}
            onClick={() => lanes.length < MOST_LANES && set([...lanes, SUGGESTED.find((t) => !lanes.includes(t)) ?? 1])}
          >
            Add a lane
          </button>
        </>
      )}
    </Menu>
  );
}
