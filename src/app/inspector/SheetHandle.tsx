import { useRef } from "react";
import { Icon } from "../ui/Icon.tsx";

/** A finger that moves further than this is swiping, not tapping. */
const SWIPE_PX = 16;

/** Opens and closes the bottom sheet, by tap or by swipe. Wide screens hide it. */
export function SheetHandle({ open, onChange }: { open: boolean; onChange: (open: boolean) => void }) {
  const start = useRef(0);
  return (
    <button
      type="button"
      className="handle"
      aria-expanded={open}
      onClick={() => onChange(!open)}
      onTouchStart={(event) => {
        start.current = event.touches[0].clientY;
      }}
      onTouchEnd={(event) => {
        const rise = start.current - event.changedTouches[0].clientY;
        if (Math.abs(rise) > SWIPE_PX) onChange(rise > 0);
      }}
    >
      <Icon name={open ? "down" : "up"} /> {open ? "Back to the text" : "More about this token"}
    </button>
  );
}
