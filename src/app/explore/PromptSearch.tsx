import { type KeyboardEvent, useRef, useState } from "react";
import type { PromptEntry } from "../../study/manifest.ts";
import { count } from "../../util/format.ts";
import { navigate } from "../navigation.ts";
import { useKeys } from "../reading/use-token-keys.ts";

/** More results than anyone reads; the rest are a word away. */
const MOST_RESULTS = 100;

interface PromptSearchProps {
  search: string;
  matches: PromptEntry[];
  current: PromptEntry;
  onPick: (prompt: PromptEntry) => void;
}

export function PromptSearch({ search, matches, current, onPick }: PromptSearchProps) {
  const input = useRef<HTMLInputElement>(null);
  const list = useRef<HTMLUListElement>(null);
  const [open, setOpen] = useState(false);
  useKeys({ "/": () => input.current?.select() });

  function close(): void {
    setOpen(false);
    (document.activeElement as HTMLElement | null)?.blur();
  }
  function pick(prompt: PromptEntry | undefined): void {
    if (!prompt) return;
    onPick(prompt);
    close();
  }
  function onKeyDown(event: KeyboardEvent): void {
    const stops = [input.current, ...(list.current?.querySelectorAll("button") ?? [])];
    const at = stops.indexOf(event.target as HTMLButtonElement);
    if (event.key === "ArrowDown") stops[at + 1]?.focus();
    else if (event.key === "ArrowUp") stops[at - 1]?.focus();
    else if (event.key === "Escape") close();
    else if (event.key === "Enter" && at === 0) pick(matches[0]);
    else return;
    event.preventDefault();
  }

  return (
    <search
      className="prompt-search"
      onKeyDown={onKeyDown}
      onFocus={() => setOpen(true)}
      onBlur={(event) => setOpen(event.currentTarget.contains(event.relatedTarget))}
    >
      <input
        ref={input}
        type="search"
        aria-label="Search prompts"
        placeholder="Search"
        value={search}
        onChange={(event) => navigate({ search: event.target.value }, "search")}
      />
      {open && (
        // Safari gives a clicked button no focus, which would close the list before the click lands.
        <ul ref={list} className="card" aria-label="Matching prompts" onMouseDown={(event) => event.preventDefault()}>
          {matches.slice(0, MOST_RESULTS).map((prompt) => (
            <li key={prompt.id}>
              <button type="button" aria-current={prompt === current || undefined} onClick={() => pick(prompt)}>
                <span dir="auto">{prompt.text}</span> <small>{prompt.id}</small>
              </button>
            </li>
          ))}
          {matches.length === 0 && <li className="aside">No prompt matches.</li>}
          {matches.length > MOST_RESULTS && (
            <li className="aside">{count(matches.length - MOST_RESULTS)} more. Type to narrow the list.</li>
          )}
        </ul>
      )}
    </search>
  );
}
