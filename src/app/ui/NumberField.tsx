import { type ComponentProps, useState } from "react";

interface NumberFieldProps extends Omit<ComponentProps<"input">, "value" | "onChange" | "min" | "max"> {
  value: number | undefined;
  min: number;
  max: number;
  /** Whether it may be left empty. */
  optional?: boolean;
  onChange(value: number | undefined): void;
}

/** Passes on only numbers within its limits. Anything else is marked, and goes back to the last good one on leaving. */
export function NumberField({ value, optional, onChange, ...rest }: NumberFieldProps) {
  const [typed, setTyped] = useState<{ text: string; valid: boolean }>();
  return (
    <input
      type="number"
      title={`From ${rest.min} to ${rest.max}`}
      {...rest}
      value={typed?.text ?? value ?? ""}
      aria-invalid={typed?.valid === false}
      onBlur={() => setTyped(undefined)}
      onChange={({ target: { value: text, valueAsNumber: number, validity } }) => {
        const inRange = number >= rest.min && number <= rest.max && (rest.step !== 1 || Number.isInteger(number));
        const valid = inRange || (Boolean(optional) && text === "" && !validity.badInput);
        setTyped({ text, valid });
        if (valid) onChange(inRange ? number : undefined);
      }}
    />
  );
}
