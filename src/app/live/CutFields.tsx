import { CUTS } from "../../trace/cuts.ts";
import { activeCuts, type Truncation } from "../../trace/sampler.ts";
import { Choice } from "../ui/Choice.tsx";
import { NumberField } from "../ui/NumberField.tsx";

/** Every cut's own number, for settings that the list does not have. */
export function CutFields({ value, onChange }: { value: Truncation; onChange(change: Truncation): void }) {
  return (
    <div className="cut-fields">
      {CUTS.map(({ key, name, menu: { meaning, ...limits } }) => (
        <p key={key} className="fields">
          <label htmlFor={key}>{name}</label>
          <NumberField
            id={key}
            optional
            placeholder="off"
            {...limits}
            value={value[key]}
            onChange={(number) => onChange({ [key]: number })}
          />
          <small>{meaning}</small>
        </p>
      ))}
      {activeCuts(value).some((cut) => cut.dependsOnTemperature) && (
        <Choice
          label="When the cut is made"
          prefix="Cut"
          value={value.order ?? "after"}
          options={[
            { value: "before", label: "before temperature", title: "On p, as llama.cpp does" },
            { value: "after", label: "after temperature", title: "On q, as transformers and vLLM do" },
          ]}
          onChange={(order) => onChange({ order })}
        />
      )}
    </div>
  );
}
