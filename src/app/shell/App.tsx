import { Front } from "../front/Front.tsx";
import { linkTo, useView } from "../navigation.ts";
import { Boundary, lazyView } from "../ui/Boundary.tsx";
import { Notice } from "../ui/Notice.tsx";
import { FRONT } from "../url.ts";
import { Header } from "./Header.tsx";

const PAGES = [
  { route: FRONT, name: "The idea", Page: Front },
  // The others stay out of the first download.
  { route: "explore", name: "Explore", Page: lazyView(() => import("../explore/Explore.tsx")) },
  { route: "live", name: "Live", Page: lazyView(() => import("../live/Live.tsx")) },
  { route: "figures", name: "Figures", Page: lazyView(() => import("../figures/Figures.tsx")) },
  { route: "rate", name: "Rate", Page: lazyView(() => import("../rate/Rate.tsx")) },
];
/** These have the screen to themselves. */
const PRESENT = { route: "present", name: "Present", Page: lazyView(() => import("../present/Present.tsx")) };
const EMBED = { route: "embed", name: "A token", Page: lazyView(() => import("../embed/Embed.tsx")) };

export function App() {
  const route = useView((view) => view.route);
  const study = useView((view) => view.study);
  const page = [...PAGES, PRESENT, EMBED].find((candidate) => candidate.route === route);
  return (
    <>
      <title>{page && route !== FRONT ? `${page.name} · Thermoscope` : "Thermoscope"}</title>
      {page !== PRESENT && page !== EMBED && <Header pages={PAGES} />}
      <main>
        <Boundary key={`${route} ${study}`}>
          {page ? (
            <page.Page />
          ) : (
            <Notice title="There is no such page" detail={`This Thermoscope has no page “${route}”.`}>
              <a href={linkTo("explore")}>Go to Explore</a>
            </Notice>
          )}
        </Boundary>
      </main>
    </>
  );
}
