import { navigate, useView } from "../navigation.ts";
import { Notice } from "../ui/Notice.tsx";
import { MODEL_MENU } from "./ModelMenu.tsx";
import type { Fault, Way } from "./model/faults.ts";
import { live, useLive } from "./use-live.ts";

const WAYS: Record<Way, { label: string; take(fault: Fault): void }> = {
  retry: { label: "Try again", take: (fault) => fault.retry?.() },
  wasm: {
    label: "Go on with wasm",
    take(fault) {
      navigate({ device: "wasm" });
      fault.retry?.();
    },
  },
  models: {
    label: "Choose a model",
    take: () =>
      useView.getState().route === "live"
        ? document.getElementById(MODEL_MENU)?.showPopover()
        : navigate({ route: "live" }),
  },
};

/** What went wrong, with the ways on. */
export function Faults() {
  const fault = useLive((state) => state.fault);
  const warnings = useLive((state) => state.warnings);
  const dismiss = (onClick: () => void) => (
    <button type="button" className="link" onClick={onClick}>
      Dismiss
    </button>
  );
  return (
    <>
      {fault && (
        <Notice inline title={fault.title} detail={fault.detail}>
          {fault.ways.map((way) => (
            <button key={way} type="button" onClick={() => WAYS[way].take(fault)}>
              {WAYS[way].label}
            </button>
          ))}
          {dismiss(live.dismissFault)}
        </Notice>
      )}
      {warnings.map((warning) => (
        <Notice key={warning} inline title={warning}>
          {dismiss(() => live.dismissWarning(warning))}
        </Notice>
      ))}
    </>
  );
}
