import "./share.css";
import type { ReactNode } from "react";
import { useView } from "../navigation.ts";
import { Boundary, lazyView } from "../ui/Boundary.tsx";
import { IconLabel } from "../ui/Icon.tsx";
import { Menu } from "../ui/Menu.tsx";
import { viewHash } from "../url.ts";
import type { SharedToken } from "./slides.tsx";

const SavePicture = lazyView(() => import("./SavePicture.tsx"));

/** Every way to take what is on screen elsewhere: the links that are its children, and pictures of the token. */
export function ShareMenu({ token, children }: { token: SharedToken; children: ReactNode }) {
  // Keys and Back work while the menu is open, and the slide must show what the link leads to.
  const subject = `${useView(viewHash)} ${token.trace.id}`;
  return (
    <Menu label="Share" face={<IconLabel icon="share" label="Share" />} buttonClass="quiet" className="tool share-menu">
      {() => (
        <>
          {children}
          <Boundary inline>
            <SavePicture key={subject} token={token} />
          </Boundary>
        </>
      )}
    </Menu>
  );
}
