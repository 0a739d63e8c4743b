import { Component, lazy, type ReactNode, Suspense } from "react";
import { errorMessage } from "../../util/errors.ts";
import { Explore } from "../explore/Explore.tsx";
import { linkTo, useView } from "../navigation.ts";
import { Notice } from "../ui/Notice.tsx";
import { Header } from "./Header.tsx";

const PAGES = [
  { route: "explore", name: "Explore", Page: Explore },
  // The others stay out of the first download.
  { route: "live", name: "Live", Page: lazy(() => import("../live/Live.tsx")) },
  { route: "figures", name: "Figures", Page: lazy(() => import("../figures/Figures.tsx")) },
  { route: "rate", name: "Rate", Page: lazy(() => import("../rate/Rate.tsx")) },
  { route: "tour", name: "Tour", Page: lazy(() => import("../tour/Tour.tsx")) },
];
/** It has the screen to itself. */
const PRESENT = { route: "present", name: "Present", Page: lazy(() => import("../present/Present.tsx")) };

/** Keeps a fault in one page from blanking the screen. */
class Boundary extends Component<{ children: ReactNode }, { message?: string }> {
  state: { message?: string } = {};

  static getDerivedStateFromError(error: unknown) {
    return { message: errorMessage(error) };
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
  const study = useView((view) => view.study);
  const page = [...PAGES, PRESENT].find((candidate) => candidate.route === route);
  return (
    <>
      <title>{page ? `${page.name} · Thermoscope` : "Thermoscope"}</title>
      {page !== PRESENT && <Header pages={PAGES} />}
      <main>
        <Boundary key={`${route} ${study}`}>
          {page ? (
            <Suspense>
              <page.Page />
            </Suspense>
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
