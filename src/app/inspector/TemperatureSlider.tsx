import type { CSSProperties, ReactNode } from "react";
import { SLIDER } from "../url.ts";

interface TemperatureSliderProps {
  value: number;
  recorded: number;
  note?: string;
  /** More of the question, after the temperature. */
  children?: ReactNode;
  /** Undefined goes back to the recorded temperature. */
  onChange: (temperature?: number) => void;
  /** Given where more than the temperature has been changed. */
  onReset?: () => void;
}

const along = (temperature: number) => Math.max(0, Math.min(1, (temperature - SLIDER.min) / (SLIDER.max - SLIDER.min)));

export function TemperatureSlider({
  value,
  recorded,
  note = "Only this draw changes: the context stays as recorded.",
  children,
  onChange,
  onReset,
}: TemperatureSliderProps) {
  return (
    <div className="slider">
      <p>
        <span>
          What if T were <b>{value}</b>
          {children}?
        </span>
        {(value !== recorded || onReset) && (
          <button type="button" className="link" onClick={onReset ?? (() => onChange())}>
            {onReset ? "Reset" : `Back to ${recorded}`}
          </button>
        )}
      </p>
      <div className="track" style={{ "--value": along(value), "--recorded": along(recorded) } as CSSProperties}>
        <input
          type="range"
          aria-label="Temperature"
          aria-describedby="slider-note"
          {...SLIDER}
          value={value}
          onChange={({ target }) => onChange(target.valueAsNumber === recorded ? undefined : target.valueAsNumber)}
        />
      </div>
      <p id="slider-note">{note}</p>
    </div>
  );
}
