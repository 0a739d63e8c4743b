import { useState } from "react";

/** Deletes at the second press. The second half of a double click is not one. */
export function DeleteButton({ name, label, onDelete }: { name: string; label?: string; onDelete(): void }) {
  const [doomed, setDoomed] = useState(false);
  return (
    <button
      type="button"
      className={doomed ? "on" : "quiet"}
      aria-label={doomed ? `Really delete ${name}` : (label ?? `Delete ${name}`)}
      onBlur={() => setDoomed(false)}
      onClick={({ detail }) => (doomed && detail < 2 ? onDelete() : setDoomed(true))}
    >
      {doomed ? "Really?" : (label ?? "Delete")}
    </button>
  );
}
