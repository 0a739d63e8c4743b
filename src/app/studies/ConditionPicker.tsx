import "./condition-picker.css";
import { type Condition, conditionName } from "../../trace/condition.ts";
import { findNamed, groupBySetup, setupName, shortId } from "../../trace/setups.ts";
import { navigate, useView } from "../navigation.ts";
import { Menu } from "../ui/Menu.tsx";
import { joinConditions, splitConditions } from "../url.ts";

interface PickerProps {
  all: Condition[];
  /** Their ids. */
  compared: string[];
  /** How many may be picked. */
  most?: number;
  title?: string;
  note?: string;
}

/** The conditions to compare: a row for each setup, with a box for each of its temperatures. */
export function ConditionPicker({
  all,
  compared,
  most = all.length,
  title = "Conditions to compare",
  note = "A prompt’s samples under one are averaged.",
}: PickerProps) {
  const names = splitConditions(useView((view) => view.conditions));
  if (all.length < 2) return null;
  // The URL changes at once, and `compared` only when the worker has answered.
  const named = findNamed(all, names);
  const picked = names && named.length <= most ? named : all.filter(({ id }) => compared.includes(id));
  const pick = (conditions: Condition[] | undefined) =>
    navigate(
      { conditions: joinConditions(conditions?.map((one) => shortId(one, all))), pair: undefined },
      "conditions",
    );
  const toggle = (condition: Condition) => pick(all.filter((one) => picked.includes(one) !== (one === condition)));
  const setups = groupBySetup(all);
  const face = picked.length < all.length ? `${picked.length} of ${all.length} conditions` : "Conditions";
  return (
    <Menu label={title} face={face} className="condition-picker">
      {() => (
        <>
          <h2>{title}</h2>
          <p>A condition is a model and a sampler. {note}</p>
          {setups.map((setup) => (
            <fieldset key={setup[0].id}>
              <legend>
                {setupName(setup[0], all)}{" "}
                {setups.length > 1 && setup.length <= most && (
                  <button type="button" className="link" onClick={() => pick(setup)}>
                    Only these
                  </button>
                )}
              </legend>
              {setup.map((condition) => (
                <label key={condition.id}>
                  <input
                    type="checkbox"
                    aria-label={conditionName(condition, all)}
                    checked={picked.includes(condition)}
                    disabled={picked.length === (picked.includes(condition) ? 1 : most)}
                    onChange={() => toggle(condition)}
                  />
                  T = {condition.sampler.temperature}
                </label>
              ))}
            </fieldset>
          ))}
          <button type="button" disabled={!names} onClick={() => pick(undefined)}>
            Use the default
          </button>
        </>
      )}
    </Menu>
  );
}
