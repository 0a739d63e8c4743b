import { useState } from "react";

/** Deletes at the second press. */
export function DeleteButton({ name, onDelete }: { name: string; onDelete(): void }) {
  const [doomed, setDoomed] = useState(false);
  return (
    <button
      type="button"
      className={doomed ? "on" : "quiet"}
      aria-label={`${doomed ? "Really delete" : "Delete"} ${name}`}
      onBlur={() => setDoomed(false)}
      onClick={() => (doomed ? onDelete() : setDoomed(true))}
    >
      {doomed ? "Really?" : "Delete"}
    </button>
  );
}
