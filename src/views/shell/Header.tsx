import { linkTo, useView, viewOf } from "../../state/navigation.ts";
import { toggleTheme } from "../../state/theme.ts";
import { viewHash } from "../../state/view.ts";
import { StudyMenu } from "../studies/StudyMenu.tsx";
import { Guide } from "./Guide.tsx";
import { Icon } from "./Icon.tsx";
import icon from "./icon.svg";

export function Header({ pages }: { pages: { route: string; name: string }[] }) {
  const view = useView();
  return (
    <header className="masthead">
      <a className="brand" href={linkTo("explore")}>
        <img src={icon} alt="" width={20} height={20} />
        <span>Thermoscope</span>
      </a>
      <nav aria-label="Pages">
        {pages.map(({ route, name }) => (
          <a key={route} href={viewHash(viewOf(route))} aria-current={route === view.route ? "page" : undefined}>
            {name}
          </a>
        ))}
      </nav>
      <StudyMenu shown={view.route !== "live"} />
      <Guide />
      <button type="button" className="quiet square" aria-label="Switch between light and dark" onClick={toggleTheme}>
        <Icon name="theme" />
      </button>
    </header>
  );
}
