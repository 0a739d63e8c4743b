import { reported } from "../../metrics/paper-features.ts";

/** What the paper is, for a reader who has not met it. */
export function Introduction({ model }: { model: string }) {
  const { title, arxiv } = reported.citation;
  return (
    <header className="introduction">
      <h1>Does the paper hold up?</h1>
      <p>
        <a href={`https://arxiv.org/abs/${arxiv}`} title={title} rel="noreferrer">
          “{title.split(":")[0]}”
        </a>{" "}
        says that a language model’s text collapses at a high sampling temperature, T, and that one number from its
        logits predicts how creative a text is judged to be. It used Llama-3.1-8B. Here it is tested on {model}.
      </p>
    </header>
  );
}

/** In its place, for a study of supplied texts, which has no draws to set beside the paper's. */
export function RatedTextsIntroduction() {
  return (
    <header className="introduction">
      <h1>Which features follow the ratings?</h1>
      <p>These texts were supplied. The model read them, and what it made of each is set against the text’s scores.</p>
    </header>
  );
}
