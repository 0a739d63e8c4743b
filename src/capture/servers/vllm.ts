import { asObject } from "../../util/json.ts";
import type { SendRequest } from "../../util/node/json-client.ts";
import { readServerReply } from "./client.ts";
import type { ServedModel, Server } from "./server.ts";

/** vLLM takes whatever is not sent from the model's generation_config.json. Versions ignore the fields that they lack. */
const PLAIN = {
  // Older versions refuse 0.
  top_k: -1,
  top_p: 1,
  min_p: 0,
  repetition_penalty: 1,
  frequency_penalty: 0,
  presence_penalty: 0,
  watermarking: false,
};

/** Through the legacy endpoint, which keeps rank K beside the drawn token, in a third of the bytes that chat takes. */
export function vllm(send: SendRequest, { id: model, root, max_model_len }: ServedModel): Server {
  return {
    name: "vLLM",
    model: root ?? model,
    contextLength: max_model_len ?? undefined,
    // It refuses a higher one, and would silently raise a lower one.
    temperatures: [0.01, 2],
    findObstacle({ top_p, min_p, order }) {
      if (order === "before" && (top_p || min_p)) return "vLLM cuts only after temperature";
      if (top_p && min_p) return "vLLM applies min-p ahead of top-p, which keeps other tokens";
    },
    concurrency: 64,
    remedies: {
      candidates: "start vLLM with --max-logprobs 200",
      raw: "start vLLM 0.10.2 or later with --logprobs-mode raw_logprobs",
      tail: "start vLLM with --generation-config vllm, and with no logits processor or proxy that truncates",
      cuts: "start vLLM without speculative decoding, and use no proxy that changes requests",
    },
    tokenize: async (prompt) => asObject(await send("/tokenize", { model, prompt, add_special_tokens: false })).tokens,
    async complete({ context, sampler: { order, ...settings }, k, maxNewTokens, seed }) {
      const body = await send("/v1/completions", {
        ...PLAIN,
        model,
        prompt: context,
        add_special_tokens: false,
        ...settings,
        seed,
        max_tokens: maxNewTokens,
        logprobs: k,
        return_tokens_as_token_ids: true,
      });
      return readServerReply(body);
    },
  };
}
