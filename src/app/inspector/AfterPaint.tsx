import { type ReactNode, useDeferredValue } from "react";

/** When `subject` changes, this keeps showing the last one until the rest of the page has answered. Any other change shows at once. */
export function AfterPaint(props: { subject: unknown; children: ReactNode }) {
  const earlier = useDeferredValue(props);
  return (earlier.subject === props.subject ? props : earlier).children;
}
