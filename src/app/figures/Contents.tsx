import { useEffect, useState } from "react";
import type { FigureOutline } from "../../figures/builder.ts";
import type { Section } from "../../figures/figures.ts";
import { navigate } from "../navigation.ts";
import { FigureLink } from "./FigureLink.tsx";
import { findCurrentSlot, goTo, useAbsent } from "./place.ts";

function useCurrentFigure(): string | undefined {
  const [current, setCurrent] = useState<string>();
  useEffect(() => {
    const follow = () => setCurrent(findCurrentSlot()?.id);
    addEventListener("scroll", follow, true);
    return () => removeEventListener("scroll", follow, true);
  }, []);
  return current;
}

/** A list beside the page, which opens the section that is being read. Where there is no room, it is a menu above it. */
export function Contents({ sections }: { sections: Section<FigureOutline>[] }) {
  const absent = useAbsent();
  const shown = sections
    .map((section) => ({ ...section, figures: section.figures.filter(({ id }) => !absent[id]) }))
    .filter(({ figures }) => figures.length > 0);
  const current = useCurrentFigure() ?? shown[0]?.figures[0].id;
  function choose(id: string): void {
    navigate({ figure: id });
    goTo({ id, forced: true });
  }
  return (
    <nav className="contents" aria-label="Contents">
      <ol>
        {shown.map(({ id, heading, figures }) => {
          const isCurrent = figures.some((figure) => figure.id === current);
          return (
            <li key={id}>
              <FigureLink to={figures[0].id} aria-current={isCurrent}>
                {heading}
              </FigureLink>
              {isCurrent && figures.length > 1 && (
                <ol>
                  {figures.map(({ id, name }) => (
                    <li key={id}>
                      <FigureLink to={id} aria-current={id === current}>
                        {name}
                      </FigureLink>
                    </li>
                  ))}
                </ol>
              )}
            </li>
          );
        })}
      </ol>
      <select aria-label="Go to a figure" value={current} onChange={({ target }) => choose(target.value)}>
        {shown.map(({ id, heading, figures }) => (
          <optgroup key={id} label={heading}>
            {figures.map(({ id, name }) => (
              <option key={id} value={id}>
                {name}
              </option>
            ))}
          </optgroup>
        ))}
      </select>
    </nav>
  );
}
