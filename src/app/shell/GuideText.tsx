import { KEYS } from "../reading/use-token-keys.ts";
import { Definitions } from "../ui/Definitions.tsx";
import { GLOSSARY } from "./glossary.ts";

const TERMS = GLOSSARY.flatMap(({ terms }) => terms)
  .filter(({ inGuide }) => inGuide)
  .map(({ term, meaning }) => [term, meaning]);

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
