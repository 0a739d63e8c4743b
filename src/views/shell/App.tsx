import { Component, lazy, type ReactNode, Suspense } from "react";
import { messageOf } from "../../core/errors.ts";
import { useView } from "../../state/navigation.ts";
import { Explore } from "../explore/Explore.tsx";
import { Live } from "../live/Live.tsx";
import { Header } from "./Header.tsx";
import { Notice } from "./Notice.tsx";

const PAGES = [
  { route: "explore", name: "Explore", Page: Explore },
  { route: "live", name: "Live", Page: Live },
  // These two stay out of the first download.
  {
    route: "figures",
    name: "Figures",
    Page: lazy(async () => ({ default: (await import("../figures/Figures.tsx")).Figures })),
  },
  { route: "rate", name: "Rate", Page: lazy(async () => ({ default: (await import("../rate/Rate.tsx")).Rate })) },
];

/** Keeps a fault in one page from blanking the screen. */
class Boundary extends Component<{ children: ReactNode }, { message?: string }> {
  state: { message?: string } = {};

  static getDerivedStateFromError(error: unknown) {
    return { message: messageOf(error) };
  }

  render() {
    if (this.state.message === undefined) return this.props.children;
    return (
      <Notice title="This view could not be drawn" detail={this.state.message}>
        <a href="./">Start again</a>
      </Notice>
    );
  }
}

export function App() {
  const route = useView((view) => view.route);
  const page = PAGES.find((candidate) => candidate.route === route);
  return (
    <>
      <title>{page ? `${page.name} · Thermoscope` : "Thermoscope"}</title>
      <Header pages={PAGES} />
      <main>
        <Boundary key={route}>
          {page ? (
            <Suspense>
              <page.Page />
            </Suspense>
          ) : (
            <Notice title="There is no such page" detail={`This Thermoscope has no page “${route}”.`}>
              <a href="#/explore">Go to Explore</a>
            </Notice>
          )}
        </Boundary>
      </main>
    </>
  );
}
