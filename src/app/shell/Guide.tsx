import { memo, useState } from "react";
import { Boundary, lazyView } from "../ui/Boundary.tsx";
import { useKeys } from "../ui/use-keys.ts";

const GUIDE_ID = "guide";

const GuideText = lazyView(() => import("./GuideText.tsx"));

/** The symbols in plain words, and the keys. */
export const Guide = memo(() => {
  const [isOpen, setOpen] = useState(false);
  useKeys({ "?": () => document.getElementById(GUIDE_ID)?.togglePopover() });
  return (
    <>
      <button type="button" className="quiet" aria-label="Guide" popoverTarget={GUIDE_ID}>
        <span className="long">Guide</span>
        <span className="short">?</span>
      </button>
      <aside
        id={GUIDE_ID}
        className="card"
        popover="auto"
        aria-label="Guide"
        tabIndex={-1}
        onBeforeToggle={({ newState }) => setOpen(newState === "open")}
        onToggle={({ newState, currentTarget }) => newState === "open" && currentTarget.focus()}
        onKeyDown={({ key, currentTarget }) => key === "?" && currentTarget.hidePopover()}
      >
        <Boundary inline>{isOpen && <GuideText />}</Boundary>
      </aside>
    </>
  );
});
