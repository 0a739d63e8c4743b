import type { UseQueryResult } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { errorMessage } from "../../util/errors.ts";
import { retryQueries } from "../queries.ts";
import { Notice, type NoticeProps } from "./Notice.tsx";

export function Retry() {
  return (
    <button type="button" onClick={retryQueries}>
      Try again
    </button>
  );
}

/** Says why a query failed, and offers to try again. Without an error it shows nothing. */
export function Failure({ error, children, ...notice }: Omit<NoticeProps, "detail"> & { error: unknown }) {
  if (!error) return null;
  return (
    <Notice {...notice} detail={errorMessage(error)}>
      <Retry /> {children}
    </Notice>
  );
}

/** It appears only if the wait is long enough to notice, and offers a way out of one that goes on. */
export function Loading({ what }: { what: string }) {
  return (
    <output className="boot">
      Loading {what}…
      <span className="overdue">
        This is taking long. <Retry />
      </span>
    </output>
  );
}

interface LoadedProps<Data> {
  query: UseQueryResult<Data>;
  /** What is loaded, as in "Loading the study…". */
  what: string;
  /** Ways on from a failure, besides trying again. */
  otherwise?: ReactNode;
  children(data: Data): ReactNode;
}

/** Draws a query's data, or in its place says that it is loading or why it failed. */
export function Loaded<Data>({ query: { data, error }, what, otherwise, children }: LoadedProps<Data>) {
  if (data !== undefined) return children(data);
  if (!error) return <Loading what={what} />;
  return (
    <Failure title={`Could not load ${what}`} error={error}>
      {otherwise}
    </Failure>
  );
}
