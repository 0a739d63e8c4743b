import { useEffect } from "react";
import { useView } from "../../state/navigation.ts";

/** Scrolls to the figure that the URL names, once what decides its place is `ready`. */
export function useScrollToFigure(ready: boolean): void {
  const figure = useView((view) => view.figure);
  useEffect(() => {
    // Charts take their height a frame after they are mounted. A figure that is on screen already stays put.
    const frame = requestAnimationFrame(() => {
      const element = figure && ready ? document.getElementById(figure) : undefined;
      const { top = 0, bottom = 0 } = element?.getBoundingClientRect() ?? {};
      if (bottom < 0 || top > innerHeight / 2)
        element?.scrollIntoView({ block: useView.getState().mark ? "nearest" : "start" });
    });
    return () => cancelAnimationFrame(frame);
  }, [figure, ready]);
}
