import "./slider.css";
import { leastIndex } from "d3";
import { type CSSProperties, useId, useRef, useState } from "react";

interface SliderProps {
  label: string;
  /** The values that it can take, ascending. */
  stops: number[];
  /** Those that are written under the track. */
  ticks?: number[];
  value: number;
  /** Whether its values are temperatures, and so colour the track. */
  isHeat?: boolean;
  /** Words for its two ends. */
  ends?: [string, string];
  onChange(value: number): void;
}

/** The least share of the track between two numbers under it, where it is narrow. */
const TICK_ROOM = 0.1;

export const findNearest = (stops: number[], value: number) => leastIndex(stops, (stop) => Math.abs(stop - value)) ?? 0;

/** The thumb follows a drag smoothly, and settles on the nearest stop. A key moves it by a whole stop. */
export function Slider({ label, stops, ticks = stops, value, isHeat = true, ends, onChange }: SliderProps) {
  const id = useId();
  const isPressed = useRef(false);
  const [dragged, setDragged] = useState<number>();
  const [min, max] = [stops[0], stops[stops.length - 1]];
  const along = (at: number) => (at - min) / (max - min);

  function move(to: number): void {
    const nearest = findNearest(stops, to);
    if (isPressed.current) setDragged(to);
    const isNudge = !isPressed.current && stops[nearest] === value;
    const stop = stops[nearest + (isNudge ? Math.sign(to - value) : 0)] ?? value;
    if (stop !== value) onChange(stop);
  }
  function press(): void {
    isPressed.current = true;
    // A touch that drags the thumb is cancelled as a pointer in some browsers, and still ends as a touch.
    const pressing = new AbortController();
    const release = () => {
      pressing.abort();
      isPressed.current = false;
      setDragged(undefined);
    };
    for (const type of ["mouseup", "touchend", "touchcancel", "keydown"])
      addEventListener(type, release, { signal: pressing.signal });
  }

  let lastRoomy = Number.NEGATIVE_INFINITY;
  const marks = ticks.map((tick) => {
    const isRoomy = along(tick) - lastRoomy >= TICK_ROOM;
    if (isRoomy) lastRoomy = along(tick);
    return (
      <span
        key={tick}
        className={`tick${isRoomy ? "" : " crowded"}${tick === value ? " on" : ""}`}
        style={{ "--at": along(tick) } as CSSProperties}
      >
        {tick}
      </span>
    );
  });

  return (
    <div className={isHeat ? "slide heat" : "slide"}>
      <p>
        <label htmlFor={id}>{label}</label> <b aria-hidden="true">{value}</b>
      </p>
      <div className="rail">
        <input
          id={id}
          type="range"
          {...{ min, max }}
          step={isHeat ? 0.01 : 1}
          value={dragged ?? value}
          aria-valuetext={`${value}`}
          onPointerDown={press}
          onChange={(event) => move(event.currentTarget.valueAsNumber)}
        />
        <div className="track" aria-hidden="true">
          {ends?.map((end) => (
            <span key={end} className="end">
              {end}
            </span>
          ))}
          {marks}
          <span
            className={dragged === undefined ? "thumb" : "thumb held"}
            style={{ left: `${100 * along(dragged ?? value)}%` }}
          />
        </div>
      </div>
    </div>
  );
}
