import type { Position } from "../../importers/services/reply.ts";
import { activeCuts, type Sampler } from "../../trace/sampler.ts";
import { asNumber, asObject, requireList } from "../../util/json.ts";
import type { SendRequest } from "../../util/node/json-client.ts";
import { RequestFailed, readServerReply } from "./client.ts";
import { listModels, type Server } from "./server.ts";
import type { Speller } from "./traces.ts";

/** Naming the one sampler switches off the others, whatever the server's flags and the model's metadata say. */
const PLAIN = {
  samplers: ["temperature"],
  top_n_sigma: -1,
  top_k: 0,
  top_p: 1,
  min_p: 0,
  typical_p: 1,
  repeat_penalty: 1,
  frequency_penalty: 0,
  presence_penalty: 0,
  dynatemp_range: 0,
  mirostat: 0,
  post_sampling_probs: false,
  // Builds before September 2026 parse even a plain completion as chat, and answer HTTP 500 where it is not valid
  // UTF-8, as hot text often is not. This parser accepts anything.
  chat_parser: JSON.stringify({ parsers: [{ type: "epsilon" }], rules: {}, root: 0 }),
};

/** llama.cpp applies the samplers that a request lists, in their order. */
function chainSamplers({ order, ...settings }: Sampler) {
  const cuts = activeCuts(settings).map(({ key }) => key);
  return { ...settings, samplers: order === "before" ? [...cuts, "temperature"] : ["temperature", ...cuts] };
}

/** Every request names the model, which a server in router mode needs and any other ignores. */
export async function llamaCpp(send: SendRequest, model: string, speller: Speller): Promise<Server> {
  const props = asObject(await send(`/props?${new URLSearchParams({ model })}`));
  // A router has loaded the model by now, and only then can it describe it.
  const meta = (await listModels(send)).find(({ id }) => id === model)?.meta;
  const tokenize = async (content: string) =>
    asObject(await send("/tokenize", { model, content, add_special: false })).tokens;
  const [fullStop] = requireList(await tokenize("."), "tokens");

  async function completion(prompt: readonly number[], fields: object) {
    const body = asObject(await send("/completion", { ...PLAIN, model, prompt, return_tokens: true, ...fields }));
    if (body.truncated) throw new RequestFailed("the context is full; start llama-server with a larger --ctx-size");
    return { reply: readServerReply(body), ids: requireList(body.tokens, "tokens").map(Number) };
  }

  /**
   * A token that ends in mid-character gets no entry. Its position is read again, with a harmless token forced to come
   * next, which leaves the raw values as they were. Nothing is drawn again.
   */
  async function reread(prefix: number[], id: number, k: number): Promise<Position> {
    for (const n_probs of [k, meta?.n_vocab ?? speller.size]) {
      const { reply } = await completion(prefix, {
        n_predict: 1,
        n_probs,
        temperature: 0,
        logit_bias: [[fullStop, 1e4]],
      });
      const top = reply.positions[0]?.top ?? [];
      const drawn = top.find((entry) => entry.id === id);
      if (drawn) return { drawn, top: top.slice(0, k) };
    }
    throw new RequestFailed("a token has no log-probability");
  }

  return {
    name: "llama.cpp",
    model,
    facts: { ...(meta?.size && { model_bytes: meta.size }) },
    contextLength: asNumber(asObject(props.default_generation_settings).n_ctx),
    concurrency: asNumber(props.total_slots) ?? 1,
    remedies: {
      candidates: "start llama-server without speculative decoding or --backend-sampling",
      raw: "use a llama-server of 2025 or later, without --backend-sampling",
      tail: "start llama-server with --samplers temperature, and use no proxy that truncates",
      cuts: "use a llama-server of 2025 or later, and no proxy that changes requests",
    },
    tokenize,
    async complete({ context, sampler, k, maxNewTokens, seed }) {
      const { reply, ids } = await completion(context, {
        ...chainSamplers(sampler),
        seed,
        n_predict: maxNewTokens,
        n_probs: k,
      });
      const given = reply.positions.toReversed();
      const positions: Position[] = [];
      let held = 0;
      for (const [i, id] of ids.entries()) {
        // An entry's bytes are those of its own token and of the skipped ones before it. That tells which of two equal
        // tokens it is for.
        const next = given.at(-1)?.drawn;
        const { length } = speller.spellToken(id);
        const isGiven = next?.id === id && held + length >= (next.bytes?.length ?? 0);
        held = isGiven ? 0 : held + length;
        positions.push((isGiven && given.pop()) || (await reread([...context, ...ids.slice(0, i)], id, k)));
      }
      if (given.length > 0) throw new RequestFailed("its tokens and its log-probabilities do not match");
      return { ...reply, positions };
    },
  };
}
