import { type ComponentType, lazy, type ReactNode, Suspense } from "react";
import { ErrorBoundary } from "react-error-boundary";
import { errorMessage } from "../../util/errors.ts";
import { Notice } from "./Notice.tsx";

class FetchFault extends Error {}

/** A component whose code stays out of the first download. It needs a `Boundary` above it. */
export function lazyView<Props extends object>(load: () => Promise<{ default: ComponentType<Props> }>) {
  return lazy(() =>
    load().catch((cause) => {
      throw new FetchFault("The server is out of reach, or has a newer release. Reload once it answers.", { cause });
    }),
  );
}

export function ViewFault({ error, inline }: { error: unknown; inline?: boolean }) {
  const isFetch = error instanceof FetchFault;
  const title = isFetch ? "This part of the app could not be fetched." : "This view could not be drawn.";
  return (
    <Notice title={title} detail={errorMessage(error)} inline={inline}>
      {/* A browser remembers a script that failed, until the page is reloaded. */}
      {isFetch ? (
        <button type="button" onClick={() => location.reload()}>
          Reload the page
        </button>
      ) : (
        <a href="./">Start again</a>
      )}
    </Notice>
  );
}

/** Keeps a part that cannot be fetched or drawn from blanking the rest. */
export function Boundary({ inline, children }: { inline?: boolean; children: ReactNode }) {
  return (
    <ErrorBoundary fallbackRender={({ error }) => <ViewFault error={error} inline={inline} />}>
      <Suspense fallback={<output className="boot">Loading…</output>}>{children}</Suspense>
    </ErrorBoundary>
  );
}
