import { type MouseEvent, useState } from "react";

/** Deletes at the second press. The second half of a double click is not one. */
export function DeleteButton({ name, label, onDelete }: { name: string; label?: string; onDelete(): void }) {
  const [doomed, setDoomed] = useState(false);
  function press({ detail, currentTarget }: MouseEvent) {
    if (!doomed || detail > 1) return setDoomed(true);
    // The button is about to go, so the focus moves to what holds it.
    currentTarget.closest<HTMLElement>('[tabindex="-1"]')?.focus();
    onDelete();
  }
  return (
    <button
      type="button"
      className={doomed ? "on" : "quiet"}
      aria-label={doomed ? `Really delete ${name}` : (label ?? `Delete ${name}`)}
      onBlur={() => setDoomed(false)}
      onClick={press}
    >
      {doomed ? "Really?" : (label ?? "Delete")}
    </button>
  );
}
