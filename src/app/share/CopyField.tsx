import { useMutation } from "@tanstack/react-query";

/** A text to take away. It can be selected too, for a browser that does not let the page copy. */
export function CopyField({ label, text }: { label: string; text: string }) {
  const copy = useMutation({
    mutationFn: (text: string) => navigator.clipboard.writeText(text),
    networkMode: "always",
  });
  const isCopied = copy.isSuccess && copy.variables === text;
  return (
    <div>
      <p className="fields copy-field">
        <input readOnly aria-label={label} value={text} onFocus={({ target }) => target.select()} />
        <button type="button" aria-live="polite" onClick={() => copy.mutate(text)}>
          {isCopied ? "Copied ✓" : `Copy ${label.toLowerCase()}`}
        </button>
      </p>
      {copy.isError && <small role="alert">The browser refused. Select the text and copy it yourself.</small>}
    </div>
  );
}
