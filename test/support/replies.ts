// One text as each service would have saved it, after the services' own sources.
import { tokenName } from "../../src/trace/text.ts";
import { utf8 } from "../../src/util/strings.ts";

export interface Token {
  id: number;
  bytes: Uint8Array;
  logprob: number;
}
/** The top candidates, best first, and the drawn token, which may lie past them. */
export type Written = { top: Token[]; drawn: Token }[];

const lossy = ({ bytes }: Token) => new TextDecoder("utf-8", { ignoreBOM: true }).decode(bytes);
const textOf = (written: Written) =>
  lossy({ bytes: Uint8Array.from(written.flatMap(({ drawn }) => [...drawn.bytes])) });
const entry = (token: Token) => ({ token: lossy(token), logprob: token.logprob, bytes: [...token.bytes] });
const reencoded = (token: Token) => ({ ...entry(token), bytes: [...utf8(lossy(token))] });
const byId = (token: Token) => `token_id:${token.id}`;
const drawnFirst = ({ top, drawn }) => [drawn, ...top.filter(({ id }) => id !== drawn.id)];
const entries = (written: Written, spell) =>
  written.map(({ top, drawn }) => ({ ...spell(drawn), top_logprobs: top.map(spell) }));

const chat = (written: Written, content, more = {}) => ({
  object: "chat.completion",
  model: "gpt-4o",
  choices: [
    {
      index: 0,
      message: { role: "assistant", content: textOf(written) },
      logprobs: { content },
      finish_reason: "length",
      ...more,
    },
  ],
  usage: { completion_tokens: written.length },
});

const legacy = (written: Written, spell, more = {}) => ({
  object: "text_completion",
  model: "m",
  choices: [
    {
      text: textOf(written),
      finish_reason: "length",
      logprobs: {
        tokens: written.map(({ drawn }) => spell(drawn)),
        token_logprobs: written.map(({ drawn }) => drawn.logprob),
        top_logprobs: written.map((step) =>
          Object.fromEntries(drawnFirst(step).map((token) => [spell(token), token.logprob])),
        ),
      },
      ...more,
    },
  ],
  usage: { completion_tokens: written.length },
});

function heated(written: Written, temperature: number): Written {
  const heat = (token: Token) => ({ ...token, logprob: token.logprob / temperature - 0.25 });
  return written.map(({ top, drawn }) => ({ top: top.map(heat), drawn: heat(drawn) }));
}

const escaped = (token: Token) =>
  tokenName(token.bytes) === lossy(token)
    ? lossy(token)
    : `bytes:${[...token.bytes].map((byte) => `\\x${byte.toString(16).padStart(2, "0")}`).join("")}`;

export const SHAPES = {
  "OpenAI chat": (written) => chat(written, entries(written, entry)),
  "OpenAI legacy": (written) => legacy(written, escaped),
  "OpenAI Responses": (written) => ({
    object: "response",
    status: "incomplete",
    output: [
      { type: "message", content: [{ type: "output_text", text: textOf(written), logprobs: entries(written, entry) }] },
    ],
  }),
  // Asked for one more than K: the drawn token comes first, and pushes out the last.
  "vLLM chat": (written) =>
    chat(
      written,
      written.map((step) => {
        const spare = {
          id: 9999,
          bytes: utf8("spare"),
          logprob: Math.min(step.top.at(-1).logprob, step.drawn.logprob) - 30,
        };
        const list = [...drawnFirst(step), spare].slice(0, step.top.length + 1);
        return { ...reencoded(step.drawn), top_logprobs: list.map(reencoded) };
      }),
      { stop_reason: null },
    ),
  "vLLM legacy, by id": (written) => legacy(written, byId, { stop_reason: null }),
  "SGLang chat": (written, t) => chat(written, entries(heated(written, t), reencoded), { matched_stop: null }),
  "SGLang native"(written, t) {
    const triple = (token: Token) => [token.logprob, token.id, lossy(token)];
    return {
      text: textOf(written),
      meta_info: {
        finish_reason: { type: "length" },
        completion_tokens: written.length,
        output_token_logprobs: heated(written, t).map(({ drawn }) => triple(drawn)),
        output_top_logprobs: heated(written, t).map(({ top }) => top.map(triple)),
      },
    };
  },
  Ollama: (written) => ({
    model: "m",
    response: textOf(written),
    done: true,
    done_reason: "length",
    eval_count: written.length,
    logprobs: entries(written, reencoded),
  }),
  "llama.cpp native": (written) => ({
    content: textOf(written),
    stop: true,
    stop_type: "limit",
    tokens_predicted: written.length,
    completion_probabilities: entries(written, (token) => ({ id: token.id, ...entry(token) })),
  }),
  Gemini(written) {
    const candidate = (token: Token) => ({ token: lossy(token), tokenId: token.id, logProbability: token.logprob });
    const logprobsResult = {
      chosenCandidates: written.map(({ drawn }) => candidate(drawn)),
      topCandidates: written.map(({ top }) => ({ candidates: top.map(candidate) })),
    };
    return {
      candidates: [{ content: { parts: [{ text: textOf(written) }] }, finishReason: "MAX_TOKENS", logprobsResult }],
    };
  },
} satisfies Record<string, (written: Written, temperature: number) => object>;
