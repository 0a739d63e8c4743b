import { type MouseEvent, useState } from "react";

/** Deletes at the second press. The second half of a double click is not one. */
export function DeleteButton({ name, label, onDelete }: { name: string; label?: string; onDelete(): void }) {
  // Set at the first press. The button keeps that width, since a shorter label would move it from under the pointer.
  const [width, setWidth] = useState<number>();
  const doomed = width !== undefined;
  function press({ detail, currentTarget }: MouseEvent<HTMLElement>) {
    if (!doomed || detail > 1) return setWidth(currentTarget.offsetWidth);
    // The button is about to go, so the focus moves to what holds it.
    currentTarget.closest<HTMLElement>('[tabindex="-1"]')?.focus();
    onDelete();
  }
  return (
    <button
      type="button"
      className={doomed ? "on" : "quiet"}
      style={{ minWidth: width }}
      aria-label={doomed ? `Really delete ${name}` : (label ?? `Delete ${name}`)}
      onBlur={() => setWidth(undefined)}
      onClick={press}
    >
      {doomed ? "Really?" : (label ?? "Delete")}
    </button>
  );
}
