import { navigate, useView } from "../navigation.ts";
import { Notice } from "../ui/Notice.tsx";
import type { Fault, Way } from "./model/faults.ts";
import { openMore } from "./more-page.ts";
import { currentRunWarning } from "./state/state.ts";
import { live, useLive } from "./use-live.ts";
import type { Offer } from "./use-offers.ts";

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
    take: () => (useView.getState().route === "live" ? openMore("Model") : navigate({ route: "live" })),
  },
};

export function offerWay(way: Way, fault: Fault): Offer {
  return { id: way, kind: "way", label: WAYS[way].label, take: () => WAYS[way].take(fault) };
}

export function Dismiss({ onClick }: { onClick(): void }) {
  return (
    <button type="button" className="link" onClick={onClick}>
      Dismiss
    </button>
  );
}

interface FaultsProps {
  /** The id of the offer that a clicker would take. */
  marked?: string;
  onTake(offer: Offer): void;
}

/** What went wrong, with the ways on. */
export function Faults({ marked, onTake }: FaultsProps) {
  const runWarning = useLive(currentRunWarning);
  const fault = useLive((state) => state.fault);
  const warnings = useLive((state) => state.warnings);
  return (
    <>
      {fault && (
        <Notice inline title={fault.title} detail={fault.detail}>
          {fault.ways.map((way) => (
            <button
              key={way}
              type="button"
              aria-current={way === marked || undefined}
              onClick={() => onTake(offerWay(way, fault))}
            >
              {WAYS[way].label}
            </button>
          ))}
          <Dismiss onClick={live.dismissFault} />
        </Notice>
      )}
      {runWarning && (
        <Notice inline title={runWarning}>
          <Dismiss onClick={live.dismissRunWarning} />
        </Notice>
      )}
      {warnings.map((warning) => (
        <Notice key={warning} inline title={warning}>
          <Dismiss onClick={() => live.dismissWarning(warning)} />
        </Notice>
      ))}
    </>
  );
}
