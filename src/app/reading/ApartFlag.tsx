import type { CSSProperties } from "react";
import { APART_STRETCH } from "../../metrics/apart.ts";

interface ApartFlagProps {
  position: number;
  /** The positions that the strip's width stands for. */
  span: number;
  onSelect(position: number): void;
}

/** Stands on a trace's strip chart, at the token where its text comes apart. */
export function ApartFlag({ position, span, onSelect }: ApartFlagProps) {
  return (
    <button
      type="button"
      className={position > span / 2 ? "apart-flag late" : "apart-flag"}
      style={{ "--along": position / span } as CSSProperties}
      title={`Here start ${APART_STRETCH} (key A)`}
      aria-keyshortcuts="A"
      onClick={() => onSelect(position)}
    >
      <b>comes apart at {position + 1}</b>
    </button>
  );
}
