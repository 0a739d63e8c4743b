import { memo } from "react";
import { navigate } from "../navigation.ts";
import { OfflineMenu } from "../offline/OfflineMenu.tsx";
import { LiveSettings } from "./LiveSettings.tsx";
import { ModelMenu } from "./ModelMenu.tsx";
import { RunsMenu } from "./RunsMenu.tsx";
import { SamplerMenu } from "./SamplerMenu.tsx";
import { Transport } from "./Transport.tsx";
import { live, useLive } from "./use-live.ts";

/** A browser that refuses full screen still presents, in its window. */
export const fillScreen = () => document.documentElement.requestFullscreen?.().catch(() => {});

export const LiveTools = memo(() => {
  const scoring = useLive((state) => state.scoring);
  const hasRun = useLive((state) => state.run !== undefined);
  return (
    <div className="live-tools">
      <Transport />
      <div className="menus">
        <SamplerMenu />
        <button
          type="button"
          className={scoring ? "on" : undefined}
          aria-pressed={scoring}
          onClick={() => live.configure({ scoring: !scoring })}
        >
          Score a text
        </button>
        <span className="spring" />
        {hasRun && (
          <button type="button" title="Back to the prepared prompts and the recordings" onClick={live.closeRun}>
            Prompts
          </button>
        )}
        <RunsMenu />
        <ModelMenu />
        <LiveSettings />
        <OfflineMenu />
        <button
          type="button"
          onClick={() => {
            navigate({ route: "present", position: undefined, t: undefined, cut: undefined });
            fillScreen();
          }}
        >
          Present
        </button>
      </div>
    </div>
  );
});
