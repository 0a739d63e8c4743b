import type { ReactNode } from "react";
import type { Mark } from "../figures/spec.ts";

export interface ChartProps<C> {
  chart: C;
  width: number;
  title: string;
  onPick: (mark: Mark) => void;
}

interface MarkButtonProps {
  mark?: Mark;
  /** What it shows, in words. */
  label: string;
  onPick: (mark: Mark) => void;
  children: ReactNode;
}

/** Makes a mark open the prompts behind it. */
export function MarkButton({ mark, label, onPick, children }: MarkButtonProps) {
  const content = (
    <>
      <title>{label}</title>
      {children}
    </>
  );
  if (!mark) return <g>{content}</g>;
  return (
    // biome-ignore lint/a11y/useSemanticElements: SVG has no button element
    <g
      className="mark"
      role="button"
      tabIndex={0}
      onClick={() => onPick(mark)}
      onKeyDown={(event) => {
        if (event.key !== "Enter" && event.key !== " ") return;
        event.preventDefault();
        onPick(mark);
      }}
    >
      {content}
    </g>
  );
}

/** The sign of a value that the paper reports. */
export function Diamond({ x, y }: { x: number; y: number }) {
  return <path className="diamond" d={`M${x} ${y - 5.5}l5.5 5.5-5.5 5.5-5.5-5.5z`} />;
}
