import { useId } from "react";

interface ChoiceProps<T> {
  label: string;
  /** Shown before the options. */
  prefix?: string;
  value: T | undefined;
  options: { value: T; label: string; title?: string; disabled?: boolean }[];
  onChange: (value: T) => void;
}

/** A few options side by side, one of them on. */
export function Choice<T extends string | number>({ label, prefix, value, options, onChange }: ChoiceProps<T>) {
  const name = useId();
  return (
    <div className="choice" role="radiogroup" aria-label={label}>
      {prefix && <span title={label}>{prefix}</span>}
      {options.map((option) => (
        <label key={option.value} title={option.title}>
          <input
            type="radio"
            name={name}
            checked={option.value === value}
            disabled={option.disabled}
            onChange={() => onChange(option.value)}
            // After a click the arrow keys go back to walking the tokens.
            onClick={(event) => event.detail > 0 && event.currentTarget.blur()}
          />
          {option.label}
        </label>
      ))}
    </div>
  );
}
