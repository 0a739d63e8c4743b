import { Fragment } from "react";

/** Terms, or with `keys` keys, each with its meaning. */
export function Definitions({ of, keys }: { of: string[][]; keys?: boolean }) {
  return (
    <dl>
      {of.map(([term, meaning]) => (
        <Fragment key={term}>
          <dt>{keys ? <kbd>{term}</kbd> : term}</dt>
          <dd>{meaning}</dd>
        </Fragment>
      ))}
    </dl>
  );
}
