import type { ReactNode } from "react";
import { replaceView } from "../../navigation.ts";
import { Icon } from "../../ui/Icon.tsx";
import type { Phrase } from "../phrase.ts";
import { Said } from "../Said.tsx";
import { type Example, spellContext } from "./example.ts";

interface SectionProps {
  /** Its number in a link. */
  step: number;
  title: string;
  /** What holds wherever the control stands. */
  children: ReactNode;
  /** The control and its picture. */
  figure: ReactNode;
  onward: { href: string; label: string };
}

export function Section({ step, title, children, figure, onward }: SectionProps) {
  return (
    <section id={`step-${step}`} aria-label={title}>
      <div className="prose">
        <h2>{title}</h2>
        {children}
      </div>
      <div className="exhibit">{figure}</div>
      {/* Back then returns to this section. */}
      <a className="lead-on" href={onward.href} onClick={() => replaceView({ step })}>
        {onward.label} <Icon name="right" />
      </a>
    </section>
  );
}

/** What a picture shows at this position of its control. */
export function Finding({ phrase }: { phrase: Phrase }) {
  return (
    <p className="finding" aria-live="polite">
      <Said phrase={phrase} />
    </p>
  );
}

/** The text so far, and a blank for the token that comes next. */
export function Context({ example }: { example: Example }) {
  return (
    <p className="context" dir="auto">
      <span>
        {spellContext(example)}
        <span className="blank" role="img" aria-label="blank" />
      </span>
    </p>
  );
}
