import { memo } from "react";
import { generate, stop, useLive } from "../../state/live.ts";
import { LiveSettings } from "./LiveSettings.tsx";

export const LiveForm = memo(() => {
  const draft = useLive((state) => state.draft);
  const idle = useLive((state) => state.status === "idle");
  return (
    <div className="live-form">
      <textarea
        aria-label="Prompt"
        placeholder="Ask for a story, a scene, an idea…"
        rows={1}
        dir="auto"
        value={draft}
        onChange={(event) => useLive.setState({ draft: event.target.value })}
        onKeyDown={(event) => {
          if (event.key !== "Enter" || event.shiftKey || event.nativeEvent.isComposing) return;
          event.preventDefault();
          generate();
        }}
      />
      <button type="button" className="primary" onClick={generate}>
        Generate
      </button>
      <button type="button" disabled={idle} onClick={() => stop()}>
        Stop
      </button>
      <LiveSettings />
    </div>
  );
});
