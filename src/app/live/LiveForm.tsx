import { type KeyboardEvent, memo } from "react";
import { live, useLive } from "./use-live.ts";

export const LiveForm = memo(() => {
  const draft = useLive((state) => state.draft);
  const response = useLive((state) => state.response);
  const scoring = useLive((state) => state.scoring);
  function onKeyDown(event: KeyboardEvent<HTMLElement>): void {
    if (event.key !== "Enter" || event.shiftKey || event.nativeEvent.isComposing) return;
    event.preventDefault();
    // So that Space and the arrows go to the run.
    event.currentTarget.blur();
    live.submit();
  }
  return (
    <div className="live-form">
      <textarea
        aria-label="Prompt"
        placeholder="Ask for a story or an idea…"
        rows={1}
        dir="auto"
        value={draft}
        onChange={(event) => live.configure({ draft: event.target.value })}
        onKeyDown={onKeyDown}
      />
      {scoring && (
        <textarea
          aria-label="Response"
          placeholder="Paste the response to score…"
          rows={1}
          dir="auto"
          value={response}
          onChange={(event) => live.configure({ response: event.target.value })}
        />
      )}
      <button type="button" className="primary" onClick={() => live.submit()}>
        {scoring ? "Score" : "Generate"}
      </button>
    </div>
  );
});
