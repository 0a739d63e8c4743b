import { type RefObject, useEffect, useState } from "react";
import { conditionName, startingCondition } from "../../trace/condition.ts";
import type { Trace } from "../../trace/trace.ts";
import { nameTabs } from "./tab-names.ts";

interface TraceTabsProps {
  traces: Trace[];
  /** Holds their columns, which are equally wide, and scrolls sideways. */
  row: RefObject<HTMLElement | null>;
  onChoose(index: number): void;
}

/** The tabs may be wider than their strip. `scrollIntoView` would also move the page. */
function keepInSight(tab: HTMLElement | null): void {
  const strip = tab?.parentElement;
  if (!strip) return;
  const [own, room] = [tab, strip].map((box) => box.getBoundingClientRect());
  strip.scrollLeft += Math.min(own.left - room.left, Math.max(0, own.right - room.right));
}

/** Marks the trace that is in view and leads to the others, on screens that show one at a time. */
export function TraceTabs({ traces, row, onChoose }: TraceTabsProps) {
  const [scrolled, setScrolled] = useState(0);
  useEffect(() => {
    const box = row.current;
    if (!box) return;
    const measure = () => setScrolled(box.scrollLeft / (box.scrollWidth - box.clientWidth) || 0);
    box.addEventListener("scroll", measure);
    return () => box.removeEventListener("scroll", measure);
  }, [row]);
  const inView = Math.round(scrolled * (traces.length - 1));
  const conditions = traces.map(startingCondition);
  return (
    <span className="trace-tabs">
      {nameTabs(traces).map((name, index) => (
        <button
          key={name}
          ref={index === inView ? keepInSight : undefined}
          type="button"
          title={conditionName(conditions[index], conditions)}
          aria-label={`Show ${name}`}
          aria-pressed={index === inView}
          onClick={() => onChoose(index)}
        >
          {name}
        </button>
      ))}
    </span>
  );
}
