import { type KeyboardEvent, type ReactNode, useRef, useState } from "react";
import type { PromptEntry } from "../../study/manifest.ts";
import { count } from "../../util/format.ts";
import { navigate } from "../navigation.ts";
import { Icon } from "../ui/Icon.tsx";
import { useKeys } from "../ui/use-keys.ts";

/** More results than anyone reads; the rest are a word away. */
const MOST_RESULTS = 100;

interface PromptSearchProps {
  search: string;
  family: string;
  matches: PromptEntry[];
  current: PromptEntry;
  onPick(prompt: PromptEntry): void;
  /** Takes the focus. */
  onClose(): void;
  /** Other filters, shown above the results. */
  children: ReactNode;
}

export function PromptSearch({ search, family, matches, current, onPick, onClose, children }: PromptSearchProps) {
  const input = useRef<HTMLInputElement>(null);
  const list = useRef<HTMLUListElement>(null);
  const [open, setOpen] = useState(false);
  useKeys({ "/": () => input.current?.select() });

  function close(): void {
    setOpen(false);
    onClose();
  }
  function pick(prompt: PromptEntry | undefined): void {
    if (!prompt) return;
    onPick(prompt);
    close();
  }
  function onKeyDown(event: KeyboardEvent): void {
    const stops = [input.current, ...(list.current?.querySelectorAll("button") ?? [])];
    const at = stops.indexOf(event.target as HTMLButtonElement);
    if (event.key === "Escape") close();
    else if (at < 0) return;
    else if (event.key === "ArrowDown") stops[at + 1]?.focus();
    else if (event.key === "ArrowUp") stops[at - 1]?.focus();
    else if (event.key === "Enter" && at === 0) pick(matches[0]);
    else return;
    event.preventDefault();
  }

  return (
    <search
      className={search || family ? "prompt-search filtered" : "prompt-search"}
      onKeyDown={onKeyDown}
      onFocus={() => setOpen(true)}
      onBlur={(event) => setOpen(event.currentTarget.contains(event.relatedTarget))}
    >
      <Icon name="search" />
      <input
        ref={input}
        type="search"
        aria-label="Search prompts"
        placeholder={family ? `Search “${family}”` : "Search"}
        value={search}
        onChange={(event) => navigate({ search: event.target.value }, "search")}
      />
      {open && (
        <div className="card">
          {children}
          {/* Safari gives a clicked button no focus, which would close the list before the click lands. */}
          <ul ref={list} aria-label="Matching prompts" onMouseDown={(event) => event.preventDefault()}>
            {matches.slice(0, MOST_RESULTS).map((prompt, i) => (
              <li key={prompt.id}>
                <button
                  type="button"
                  // Tab stops once in the list, and the arrow keys go through it.
                  tabIndex={i === 0 ? 0 : -1}
                  aria-current={prompt === current || undefined}
                  onClick={() => pick(prompt)}
                >
                  <span dir="auto">{prompt.text}</span> <small>{prompt.id}</small>
                </button>
              </li>
            ))}
            {matches.length === 0 && <li className="aside">No prompt matches.</li>}
            {matches.length > MOST_RESULTS && (
              <li className="aside">{count(matches.length - MOST_RESULTS)} more. Type to narrow the list.</li>
            )}
          </ul>
        </div>
      )}
    </search>
  );
}
