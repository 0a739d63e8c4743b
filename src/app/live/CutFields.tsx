import { useState } from "react";
import { CUTS, type CutKey } from "../../trace/cuts.ts";
import { activeCuts, type Truncation } from "../../trace/sampler.ts";
import { Choice } from "../ui/Choice.tsx";
import { NumberField } from "../ui/NumberField.tsx";

/** Every cut's own number, for settings that the list does not have. */
export function CutFields({ value, onChange }: { value: Truncation; onChange(change: Truncation): void }) {
  const hasOrder = activeCuts(value).some((cut) => cut.dependsOnTemperature);
  // Retyping a number switches its cut off for a moment, and a lane without one has no order.
  const [lastOrder, setLastOrder] = useState(value.order);
  const order = hasOrder ? value.order : lastOrder;
  function setCut(key: CutKey, number: number | undefined): void {
    setLastOrder(order);
    onChange({ [key]: number, order });
  }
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
            onChange={(number) => setCut(key, number)}
          />
          <small>{meaning}</small>
        </p>
      ))}
      {hasOrder && (
        <Choice
          label="When the cut is made"
          prefix="Cut"
          value={order ?? "after"}
          options={[
            { value: "before", label: "before temperature", title: "On p, as llama.cpp does" },
            { value: "after", label: "after temperature", title: "On q, as transformers and vLLM do" },
          ]}
          onChange={(chosen) => onChange({ order: chosen })}
        />
      )}
    </div>
  );
}
