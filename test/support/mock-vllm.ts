// A stand-in for vLLM's server, after its source (0.36.0, `entrypoints/openai/completion`). Its model is a seeded table.
import { once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { randomStream } from "../../src/math/random.ts";
import { keepAsReference } from "./reference-cuts.ts";
import { SHAPES } from "./replies.ts";

export const END = 2;

/** The logits after a token: a clear favourite, and a long tail. */
export function logitsAfter(token: number, size: number): number[] {
  const random = randomStream(token % 7, "logits");
  return Array.from({ length: size }, (_, id) => 3 * random() + (id === 100 + (token % 7) ? 13 : id === END ? 7 : 0));
}

function logSoftmax(logits: number[]): number[] {
  const top = Math.max(...logits);
  const total = Math.log(logits.reduce((sum, logit) => sum + Math.exp(logit - top), 0));
  return logits.map((logit) => logit - top - total);
}

export async function mockVllm(tokenizer, size: number, flags = {}) {
  const settings = {
    maxLogprobs: 200,
    mode: "raw_logprobs",
    forcedTopK: 0,
    overridden: {},
    logitsAfter,
    intercept: () => undefined,
    ...flags,
  };
  const seen = { requests: [], running: 0, mostRunning: 0, keys: new Set() };

  function complete(request) {
    // What is not sent comes from the model's generation_config.json.
    const {
      prompt,
      logprobs,
      seed,
      max_tokens = 16,
      temperature = 0.6,
      top_k = 20,
      ...cuts
    } = { ...request, ...settings.overridden };
    if (logprobs > settings.maxLogprobs) {
      const message = `Requested sample logprobs of ${logprobs}, which is greater than max allowed: ${settings.maxLogprobs}`;
      return [400, { error: { message, code: 400 } }];
    }
    const random = randomStream(seed ?? Math.random(), "draws");
    const written = [];
    for (let last = prompt.at(-1); written.length < max_tokens && written.at(-1)?.drawn.id !== END; ) {
      const logits = settings.logitsAfter(last, size);
      const heated = logits.map((logit) => logit / (temperature || 1));
      const values = { raw_logprobs: logSoftmax(logits), raw_logits: logits, processed_logprobs: logSoftmax(heated) }[
        settings.mode
      ];
      const order = [...logits.keys()].sort((a, b) => logits[b] - logits[a]);
      const most = temperature === 0 ? 1 : settings.forcedTopK || Math.max(0, top_k);
      const top_p = cuts.top_p < 1 ? cuts.top_p : undefined;
      const sampler = { temperature: temperature || 1, top_k: most, top_p, min_p: cuts.min_p, order: cuts.order };
      const kept = keepAsReference(logits, sampler, order);
      let left = random();
      const chances = logSoftmax(kept.map((id) => heated[id])).map(Math.exp);
      last = kept.find((_, i) => {
        left -= chances[i];
        return left <= 0;
      });
      const token = (id) => ({ id, bytes: tokenizer.spellToken(id), logprob: values[id] });
      written.push({ drawn: token(last), top: order.slice(0, logprobs).map(token) });
    }
    const body = SHAPES["vLLM legacy, by id"](written);
    if (written.at(-1).drawn.id === END) body.choices[0].finish_reason = "stop";
    return [200, body];
  }

  async function answer(request) {
    seen.keys.add(request.headers.authorization);
    if (request.url === "/v1/models")
      return [200, { data: [{ id: "served", root: "/home/ada/models/tiny", owned_by: "vllm", max_model_len: 1024 }] }];
    const body = await json(request);
    if (body.model !== "served") return [404, { error: { message: "The model does not exist." } }];
    if (request.url === "/tokenize") return [200, { tokens: tokenizer.encodeText(body.prompt) }];
    seen.requests.push(body);
    seen.mostRunning = Math.max(seen.mostRunning, ++seen.running);
    await new Promise((resolve) => setTimeout(resolve, 20));
    seen.running--;
    return settings.intercept(body, seen) ?? complete(body);
  }

  const server = createServer(async (request, response) => {
    const [status, body] = await answer(request);
    if (status === 0) return request.socket.destroy();
    if (status === "cut") return response.write('{"choices": [', () => request.socket.destroy());
    response.writeHead(status, { "content-type": "application/json", "retry-after-ms": "1" }).end(JSON.stringify(body));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    url: `http://127.0.0.1:${server.address().port}`,
    settings,
    seen,
    close: () => server.close().closeAllConnections(),
  };
}
