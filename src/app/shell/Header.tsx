import { linkTo, pageView, showsOpenStudy, useView } from "../navigation.ts";
import { StudyMenu } from "../studies/StudyMenu.tsx";
import { Icon } from "../ui/Icon.tsx";
import { FRONT, viewHash } from "../url.ts";
import { Guide } from "./Guide.tsx";
import icon from "./icon.svg";
import { toggleTheme } from "./theme.ts";

/** It leads to its page as that was left. */
function PageLink({ route, name }: { route: string; name: string }) {
  const isOpen = useView((view) => view.route === route);
  const href = useView(() => viewHash(pageView(route)));
  return (
    <a href={href} aria-current={isOpen ? "page" : undefined}>
      {name}
    </a>
  );
}

export function Header({ pages }: { pages: { route: string; name: string }[] }) {
  const open = useView((view) => view.route);
  return (
    <header className="masthead">
      <a className="brand" href={linkTo(FRONT)}>
        <img src={icon} alt="" width={20} height={20} />
        <span>Thermoscope</span>
      </a>
      <nav aria-label="Pages">
        {pages.map((page) => (
          <PageLink key={page.route} {...page} />
        ))}
      </nav>
      <StudyMenu shown={open !== "live"} named={showsOpenStudy(open)} />
      <Guide />
      <button type="button" className="quiet square" aria-label="Switch between light and dark" onClick={toggleTheme}>
        <Icon name="theme" />
      </button>
    </header>
  );
}
