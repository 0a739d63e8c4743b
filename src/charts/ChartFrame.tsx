import type { ReactNode } from "react";
import { type Size, useSize } from "./use-size.ts";

interface ChartFrameProps {
  name: string;
  title: string;
  note?: ReactNode;
  /** The chart in words, for those who cannot see it. */
  description: string;
  onLeave?: () => void;
  children: (size: Size) => ReactNode;
}

/** A titled SVG that fills its place in the layout. */
export function ChartFrame({ name, title, note, description, onLeave, children }: ChartFrameProps) {
  const [ref, size] = useSize<HTMLDivElement>();
  return (
    <figure className={`chart chart-${name}`}>
      <figcaption>
        <b>{title}</b> <span>{note}</span>
      </figcaption>
      <div className="plot" ref={ref} onPointerLeave={(event) => event.pointerType === "mouse" && onLeave?.()}>
        <svg {...size} role="img" aria-label={`${title}. ${description}`}>
          {size.width > 0 && children(size)}
        </svg>
      </div>
    </figure>
  );
}
