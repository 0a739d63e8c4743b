// The project's terms. The Guide shows some of them, and docs/glossary.md is made from them all.
import { APART_STRETCH } from "../../metrics/apart.ts";

interface Term {
  term: string;
  /** Plain text, in whole sentences. */
  meaning: string;
  /** What only the manual adds, in Markdown. */
  detail?: string;
  /** Whether a visitor needs it to read the page. */
  inGuide?: boolean;
}

export const GLOSSARY: { topic: string; terms: Term[] }[] = [
  {
    topic: "Drawing a token",
    terms: [
      {
        term: "Token",
        meaning:
          "A token is a word or part of one. The model writes one at a time. ␣ marks a space, and ↵ a line break.",
        detail:
          "All the tokens that a model knows make up its vocabulary, and a token's place in a text is its position.",
        inGuide: true,
      },
      {
        term: "Logits",
        meaning: "The logits, z, are the model’s raw scores for each token that could come next.",
        detail: "The softmax function turns them into probabilities.",
        inGuide: true,
      },
      {
        term: "p",
        meaning: "p is what the model believes comes next: softmax(z). The pictures show it in blue.",
        inGuide: true,
      },
      {
        term: "Temperature",
        meaning:
          "The temperature, T, divides the logits. Under 1 it favours the likely tokens, and over 1 it evens the odds.",
        detail: "At T = 0 the top token is always taken, which is called greedy.",
        inGuide: true,
      },
      {
        term: "q",
        meaning: "q is what the token is really drawn from: softmax(z/T). The pictures show it in amber.",
        detail: "Under a [cut](#cut), q is 0 for the tokens that were dropped, and the rest are rescaled to sum to 1.",
        inGuide: true,
      },
      {
        term: "Cut",
        meaning: "A cut, such as top-p or min-p, drops the unlikely tokens before the draw.",
        detail: "[The method](method.md#samplers) defines the four cuts.",
      },
      {
        term: "Sampler",
        meaning: "A sampler is the rule by which tokens are drawn. It is a temperature, together with any cuts.",
      },
    ],
  },
  {
    topic: "Measuring a draw",
    terms: [
      {
        term: "Plausible set",
        meaning: "The plausible set is the fewest top tokens that hold a share α of p. Its size is written nα(p).",
        detail: "α is 90% unless you choose 95% or 99%.",
        inGuide: true,
      },
      {
        term: "Long shot",
        meaning: "A long shot is a token outside the plausible set. One that was drawn has leaked, and is underlined.",
        detail: "The front page shows whole words, and calls a word a long shot if any of its tokens leaked.",
        inGuide: true,
      },
      {
        term: "Leakage",
        meaning: "Leakage, or the leak, is q’s share outside the plausible set. p leaves a little out there too.",
        detail: "It is the chance that the draw is a long shot, and the pictures show it in magenta.",
        inGuide: true,
      },
      {
        term: "Head",
        meaning:
          "The head is the K likeliest tokens and the drawn one. The paper measures within it, as if it were everything.",
        detail: "In the paper, K is 100 up to T = 1 and 200 above that. A study stores the head's logits one by one.",
        inGuide: true,
      },
      {
        term: "Append",
        meaning:
          "An append is a token that was drawn from outside the K likeliest, and was therefore added to the head.",
      },
      {
        term: "Tail",
        meaning:
          "The tail is all the tokens that rank below the K likeliest. A study stores it in buckets, to save room.",
        detail: "A server reports only its top tokens, so a trace that comes from one has no tail.",
      },
      {
        term: "Scope",
        meaning: "The scope says which tokens a measure takes into account.",
        detail:
          "In the scope `head`, p and q are rescaled to sum to 1 over the [head](#head), as in the paper. In the scope `full` they cover the whole vocabulary, which needs the [tail](#tail).",
      },
      {
        term: "Metric",
        meaning: "A metric is a number that is computed at one position of a text, such as the leakage.",
        detail: "[Metrics](metrics.md) lists them all.",
      },
      {
        term: "Entropy",
        meaning: "Entropy measures how unsure a distribution is. It is 0 when one token is certain.",
      },
      {
        term: "Nats",
        meaning: "Nats are the unit of entropy and divergence, with natural logarithms.",
        detail: "An even choice among n tokens has an entropy of ln n nats.",
        inGuide: true,
      },
    ],
  },
  {
    topic: "Texts",
    terms: [
      {
        term: "Trace",
        meaning: "A trace is one text in answer to a prompt, together with the model’s logits at each of its tokens.",
        inGuide: true,
      },
      {
        term: "Feature",
        meaning: "A feature is one number that sums up a whole trace, such as the mean of a metric.",
        detail: "For example, `n90_p__p10` is the 10th percentile of the plausible set's size.",
      },
      {
        term: "Comes apart",
        meaning: `A text comes apart where the model has lost the thread. That is the start of ${APART_STRETCH}.`,
        detail: "[The method](method.md#where-a-text-comes-apart) says what this rule misses.",
        inGuide: true,
      },
      {
        term: "Half-life",
        meaning: "The half-life is the number of tokens after which half of a group of texts have come apart.",
        detail: "[The method](method.md#half-life-and-diversity) says how it counts texts that end early.",
      },
      {
        term: "Run",
        meaning:
          "A run is all that Live writes for one prompt when you press Generate, with any branches that you add.",
      },
      {
        term: "Lane",
        meaning: "A lane is one of the texts that Live writes side by side. Each lane has its own sampler.",
      },
      {
        term: "Branch",
        meaning:
          "A branch is a trace that shares the start of another, and then goes on differently from a token that you chose.",
      },
      {
        term: "Supplied text",
        meaning:
          "A supplied text is one that the model read and did not write. It has logits, but its tokens were not drawn.",
      },
    ],
  },
  {
    topic: "Studies",
    terms: [
      {
        term: "Study",
        meaning: "A study is a set of prompts with their traces, and any rankings and ratings of those traces.",
        detail: "It is stored as [a folder](study-format.md).",
      },
      {
        term: "Capture",
        meaning: "To capture a study is to run a model on a file of prompts and record the traces.",
      },
      {
        term: "Family",
        meaning: "A family is a named group of similar prompts, by which a study can be filtered.",
      },
      {
        term: "Condition",
        meaning: "A condition is one way to generate text: a model and a sampler, including its temperature.",
        detail:
          "The same model with another system prompt, or with its chat template switched off, counts as another model. Each condition has [an id](study-format.md#conditions).",
      },
      {
        term: "Sample",
        meaning: "A sample is one trace of a prompt under one condition. A study may hold several samples of each.",
      },
      {
        term: "Sweep",
        meaning: "A sweep is a study that answers the same prompts at five or more temperatures.",
      },
      {
        term: "Provenance",
        meaning: "Provenance is the record of where traces come from, such as the model, its precision and the seed.",
      },
    ],
  },
  {
    topic: "Judging texts",
    terms: [
      {
        term: "Rater",
        meaning: "A rater is a person or a model that judges texts. A model that does so is called a judge.",
      },
      {
        term: "Ranking",
        meaning: "A ranking puts the texts of one prompt in order, with 1 for the most creative. Ties are allowed.",
      },
      {
        term: "Ballot",
        meaning: "A ballot is one rater’s ranking of the texts that were shown together for one prompt.",
      },
      {
        term: "Rating",
        meaning: "A rating is a score that a rater gives to one text by itself, on a criterion such as coherence.",
      },
      {
        term: "Panel",
        meaning: "A panel is a named group of raters whose ranks or scores are averaged.",
        detail: "The page shows the panel `llm` as model judges, and the panel `human` as people.",
      },
      {
        term: "Baseline",
        meaning:
          "A baseline is one of four usual measures, such as perplexity, that the paper’s features are compared with.",
      },
      {
        term: "Control",
        meaning:
          "A control is a measure that knows only a text’s temperature. A useful feature should predict rankings better.",
      },
    ],
  },
];
