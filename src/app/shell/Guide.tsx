import { memo } from "react";
import { APART_STRETCH } from "../../metrics/apart.ts";
import { KEYS, useKeys } from "../reading/use-token-keys.ts";
import { Definitions } from "../ui/Definitions.tsx";

const GUIDE_ID = "guide";

const TERMS = [
  ["Token", "A word or part of one. The model writes one at a time. ␣ marks a space and ↵ a line break."],
  ["p", "What the model believes comes next: softmax(z), where the logits z are its raw scores."],
  ["T", "The temperature. Under 1 it favours the likely tokens; over 1 it evens the odds."],
  ["q", "What the sampler really draws from: softmax(z/T)."],
  ["Plausible set", "The fewest top tokens that hold a share α of p. Its size is nα(p)."],
  ["Underline", "A token that leaked: it was drawn from outside the plausible set."],
  ["Leakage", "q’s share outside the plausible set. p leaves a little out there too."],
  ["Comes apart", `Where the model has lost the thread: the start of ${APART_STRETCH}.`],
  ["Head", "The top K tokens and the drawn one. The paper measures within the head, as if it were everything."],
  ["Nats", "The unit of entropy and divergence, with natural logarithms."],
];

/** The symbols in plain words, and the keys. */
export const Guide = memo(() => {
  useKeys({ "?": () => document.getElementById(GUIDE_ID)?.togglePopover() });
  return (
    <>
      <button type="button" className="quiet" aria-label="Guide" popoverTarget={GUIDE_ID}>
        <span className="long">Guide</span>
        <span className="short">?</span>
      </button>
      <aside
        id={GUIDE_ID}
        className="card"
        popover="auto"
        aria-label="Guide"
        tabIndex={-1}
        onToggle={({ newState, currentTarget }) => newState === "open" && currentTarget.focus()}
        onKeyDown={({ key, currentTarget }) => key === "?" && currentTarget.hidePopover()}
      >
        <h2>What the words mean</h2>
        <Definitions of={TERMS} />
        <h2>Keys</h2>
        <Definitions of={KEYS} keys />
        <p>
          The method is that of{" "}
          <a href="https://arxiv.org/abs/2606.01451" rel="noreferrer">
            “Before and After Temperature”
          </a>
          , by Parupudi and others.
        </p>
      </aside>
    </>
  );
});
