import { Definitions } from "../ui/Definitions.tsx";
import { GLOSSARY } from "./glossary.ts";

const TERMS = GLOSSARY.flatMap(({ terms }) => terms)
  .filter(({ inGuide }) => inGuide)
  .map(({ term, meaning }) => [term, meaning]);

const KEYS = [
  ["← →", "The token before or after"],
  ["↑ ↓", "The same position in the trace before or after"],
  ["Home End", "The first or last token"],
  ["N", "The next draw from outside the plausible set; with Shift, the one before"],
  ["A", "Where the text comes apart; again, where the next one does"],
  ["D", "Draw 1,000 times at this token"],
  ["[ ]", "The prompt before or after"],
  ["/", "Search the prompts"],
  ["Space", "In Live, play or pause"],
  ["PgDn PgUp", "In Live, one token on or back"],
  ["?", "This guide"],
];

export default function GuideText() {
  return (
    <>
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
    </>
  );
}
