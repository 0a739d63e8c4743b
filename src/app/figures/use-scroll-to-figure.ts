import { useEffect } from "react";
import { useView } from "../navigation.ts";

/** Scrolls to the figure that the URL names, once what decides its place is `ready`, if it is `among` these. */
export function useScrollToFigure(ready: boolean, among?: { id: string }[]): void {
  const figure = useView((view) => (!among || among.some(({ id }) => id === view.figure) ? view.figure : undefined));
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
