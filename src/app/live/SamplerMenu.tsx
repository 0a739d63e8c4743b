import { CUTS } from "../../trace/cuts.ts";
import { type Truncation, truncates, truncationName } from "../../trace/sampler.ts";
import { Choice } from "../ui/Choice.tsx";
import { Menu } from "../ui/Menu.tsx";
import { NumberField } from "../ui/NumberField.tsx";
import { live, useLive } from "./use-live.ts";

export function SamplerMenu() {
  const truncation = useLive((state) => state.truncation);
  const set = (change: Truncation) => live.setTruncation({ ...truncation, ...change });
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
          {CUTS.map(({ key, name, menu: { meaning, ...limits } }) => (
            <p key={key} className="fields">
              <label htmlFor={key}>{name}</label>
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
          <button type="button" aria-disabled={!on} onClick={() => live.setTruncation({})}>
            Unplug
          </button>
        </>
      )}
    </Menu>
  );
}
