import "./menu.css";
import { type ReactNode, useId, useRef, useState } from "react";
import { Boundary } from "./Boundary.tsx";

interface MenuProps {
  label: string;
  /** What the button shows, if not the label. */
  face?: ReactNode;
  /** For a menu that something else opens too. */
  id?: string;
  className?: string;
  buttonClass?: string;
  onOpen?: () => void;
  children: (close: () => void) => ReactNode;
}

/** A button with a card that opens from it. The card's contents exist only while it is open. */
export function Menu({ label, face, id, className = "", buttonClass, onOpen, children }: MenuProps) {
  const own = useId();
  const card = useRef<HTMLElement>(null);
  const [open, setOpen] = useState(false);
  return (
    <>
      <button type="button" className={buttonClass} popoverTarget={id ?? own} title={face ? label : undefined}>
        {face ?? label}
      </button>
      <aside
        ref={card}
        id={id ?? own}
        className={`card ${className}`}
        popover="auto"
        aria-label={label}
        tabIndex={-1}
        onBeforeToggle={({ newState }) => {
          setOpen(newState === "open");
          if (newState === "open") onOpen?.();
        }}
      >
        {open && <Boundary inline>{children(() => card.current?.hidePopover())}</Boundary>}
      </aside>
    </>
  );
}
