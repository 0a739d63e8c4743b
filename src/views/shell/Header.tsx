import { linkTo, useView, viewOf } from "../../state/navigation.ts";
import { toggleTheme } from "../../state/theme.ts";
import { viewHash } from "../../state/view.ts";
import { StudyMenu } from "../studies/StudyMenu.tsx";
import { Guide } from "./Guide.tsx";
import { Icon } from "./Icon.tsx";
import icon from "./icon.svg";

export function Header({ pages }: { pages: { route: string; name: string }[] }) {
  const open = useView((view) => view.route);
  // Other pages' links change only with the page or the study, so a slider does not draw this again.
  useView((view) => view.study);
  return (
    <header className="masthead">
      <a className="brand" href={linkTo("explore")}>
        <img src={icon} alt="" width={20} height={20} />
        <span>Thermoscope</span>
      </a>
      <nav aria-label="Pages">
        {pages.map(({ route, name }) => (
          <a
            key={route}
            href={viewHash(viewOf(route))}
            aria-current={route === open ? "page" : undefined}
            onClick={(event) => route === open && event.preventDefault()}
          >
            {name}
          </a>
        ))}
      </nav>
      <StudyMenu shown={open !== "live"} />
      <Guide />
      <button type="button" className="quiet square" aria-label="Switch between light and dark" onClick={toggleTheme}>
        <Icon name="theme" />
      </button>
    </header>
  );
}
