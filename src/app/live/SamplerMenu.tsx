import { truncates, truncationName } from "../../trace/sampler.ts";
import type { Truncation } from "../../trace/trace.ts";
import { Choice } from "../ui/Choice.tsx";
import { Menu } from "../ui/Menu.tsx";
import { NumberField } from "../ui/NumberField.tsx";
import { useLive } from "./state/store.ts";

const CUTS = [
  {
    key: "top_k",
    label: "top-k",
    min: 1,
    max: 1e6,
    step: 1,
    meaning: "Keep this many of the likeliest tokens, such as 40.",
  },
  {
    key: "top_p",
    label: "top-p",
    min: 0.01,
    max: 1,
    step: 0.01,
    meaning: "Keep the fewest that hold this share, such as 0.9.",
  },
  {
    key: "min_p",
    label: "min-p",
    min: 0,
    max: 1,
    step: 0.01,
    meaning: "Keep those at least this likely beside the top one, such as 0.1.",
  },
] as const;

export function SamplerMenu() {
  const truncation = useLive((state) => state.truncation);
  const set = (change: Truncation) => useLive.setState({ truncation: { ...truncation, ...change } });
  const on = truncates(truncation);
  return (
    <Menu
      label="Plug the leak"
      face={(on && `Plugged: ${truncationName(truncation)}`) || undefined}
      buttonClass={on ? "on" : undefined}
      className="tool"
    >
      {() => (
        <>
          <h2>Plug the leak</h2>
          <p>Cut the tail before drawing, in every lane, from the next token on. An empty box cuts nothing.</p>
          {CUTS.map(({ key, label, meaning, ...limits }) => (
            <p key={key} className="fields">
              <label htmlFor={key}>{label}</label>
              <NumberField
                id={key}
                optional
                placeholder="off"
                {...limits}
                value={truncation[key]}
                onChange={(value) => set({ [key]: value })}
              />
              <small>{meaning}</small>
            </p>
          ))}
          <Choice
            label="When the cut is made"
            prefix="Cut"
            value={truncation.order ?? "after"}
            options={[
              { value: "before", label: "before temperature", title: "On p, as llama.cpp does" },
              { value: "after", label: "after temperature", title: "On q, as transformers and vLLM do" },
            ]}
            onChange={(order) => set({ order })}
          />
          <button type="button" aria-disabled={!on} onClick={() => useLive.setState({ truncation: {} })}>
            Unplug
          </button>
        </>
      )}
    </Menu>
  );
}
