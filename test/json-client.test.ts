import { range } from "d3-array";
import pMap from "p-map";
import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { jsonClient } from "../src/util/node/json-client.ts";

const START = Date.UTC(2030, 0, 1);
const elapsed = () => Date.now() - START;
const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
const reply = (status, body, headers = {}) =>
  new Response(typeof body === "string" ? body : JSON.stringify(body), { status, headers });
const limited = (headers = {}) => reply(429, { error: { message: "Slow down" } }, headers);

let said: string[];
beforeEach(() => {
  vi.useFakeTimers({ now: START });
  said = [];
  vi.spyOn(console, "error").mockImplementation((line) => said.push(line));
});
afterEach(() => {
  vi.useRealTimers();
  vi.unstubAllGlobals();
  vi.restoreAllMocks();
});

/** Sends `count` requests to a service that `answer` plays, on a clock that skips every wait. */
async function runJob(answer, { count = 1, concurrency = 4, retries = 5 } = {}) {
  const times = [];
  vi.stubGlobal("fetch", async (_, init) => answer(times.push(elapsed()) - 1, JSON.parse(init.body)));
  const send = jsonClient({ url: "http://service.test", key: "secret-1", retries });
  const job = pMap(range(count), (n) => send("/", { n }).catch((error) => error.message), { concurrency });
  await vi.runAllTimersAsync();
  return { results: await job, times };
}

test.each([
  ["milliseconds", (ms) => ({ "retry-after-ms": `${Math.ceil(ms)}`, "retry-after": "99" })],
  ["whole seconds", (ms) => ({ "retry-after": `${Math.ceil(ms / 1000)}` })],
  ["nothing", () => ({})],
])(
  "500 requests get through 30,000 tokens a minute at nearly that rate, when a refusal names %s",
  async (_, advise) => {
    const [COST, PER_MS] = [1300, 0.5];
    let [tokens, filled] = [30_000, 0];
    const { results, times } = await runJob(
      async (_, body) => {
        [tokens, filled] = [Math.min(30_000, tokens + PER_MS * (elapsed() - filled)), elapsed()];
        if (tokens < COST) {
          const headers = advise((COST - tokens) / PER_MS);
          return sleep(50).then(() => limited(headers));
        }
        tokens -= COST;
        return sleep(1500).then(() => reply(200, body));
      },
      { count: 500 },
    );
    expect(results).toEqual(range(500).map((n) => ({ n })));
    const least = (500 * COST - 30_000) / PER_MS;
    expect(times.at(-1) / least).toBeLessThan(1.02);
    expect(said.length).toBeLessThanOrEqual(Math.ceil(least / 60_000));
  },
);

const DATE = "Tue, 01 Jan 2019 00:00:00 GMT";
test.each([
  ["seconds", () => limited({ "retry-after": "3600" })],
  ["milliseconds", () => limited({ "retry-after-ms": "3600000" })],
  ["a date", () => limited({ "retry-after": new Date(START + 3_600_000).toUTCString() })],
  ["a date on a clock that is wrong", () => limited({ date: DATE, "retry-after": DATE.replace("00:", "01:") })],
  ["Gemini's body", () => reply(429, [{ error: { message: "Slow down", details: [{ retryDelay: "3600s" }] } }])],
  ["a 503", () => reply(503, "Slow down", { "retry-after": "3600" })],
])("an hour's wait, given as %s, holds back every request and is told of once", async (_, refusal) => {
  const answer = (i) => (i === 0 ? refusal() : sleep(100).then(() => reply(200, {})));
  const { results, times } = await runJob(answer, { count: 4, concurrency: 2 });
  expect(results).toEqual([{}, {}, {}, {}]);
  expect(times.slice(0, 4)).toEqual([0, 0, 3_600_000, 3_600_000]);
  expect(said).toEqual([expect.stringMatching(/^Waiting 60 min to try again: HTTP (429|503) Slow down$/)]);
});

test("a limit that lets nothing through is given over a minute, and then ends every request", async () => {
  const { results, times } = await runJob(() => limited(), { count: 4 });
  expect(results).toEqual(Array(4).fill("HTTP 429 Slow down"));
  expect([...new Set(times)]).toEqual([0, 2000, 6000, 14_000, 30_000, 62_000]);
});

test("refusals use up no retries while a slow request is being answered", async () => {
  let busy = false;
  async function oneAtATime(_, body) {
    if (busy) return limited();
    busy = true;
    await sleep(200_000);
    busy = false;
    return reply(200, body);
  }
  expect((await runJob(oneAtATime, { count: 3, retries: 1 })).results).toEqual([{ n: 0 }, { n: 1 }, { n: 2 }]);
});

test.each([
  [400, { error: { message: "No secret-1" } }, "HTTP 400 No [key]"],
  [400, [{ error: { message: "Gemini's" } }], "HTTP 400 Gemini's"],
  [400, { object: "error", message: "vLLM's" }, "HTTP 400 vLLM's"],
  [400, { error: "Ollama's" }, "HTTP 400 Ollama's"],
  [404, { detail: "FastAPI's" }, "HTTP 404 FastAPI's"],
  [422, { detail: [{ msg: "missing" }] }, 'HTTP 422 {"detail":[{"msg":"missing"}]}'],
  [413, "<html>\n<h1>A proxy's</h1>\n</html>", "HTTP 413 A proxy's"],
  [200, { error: { code: 402, message: "A gateway's" } }, "HTTP 402 A gateway's"],
  [429, { error: { code: "insufficient_quota", message: "No credit" } }, "HTTP 429 No credit"],
  [429, { error: { message: "Request too large for m" } }, "HTTP 413 Request too large for m"],
])("HTTP %d with %j keeps its message, and is not sent again", async (status, body, message) => {
  expect(await runJob(() => reply(status, body))).toEqual({ results: [message], times: [0] });
});

test("a fault is retried after ever longer waits, as often as was asked", async () => {
  const faults = [() => reply(200, '{"cut'), () => Promise.reject(new TypeError("fetch failed")), () => reply(500, "")];
  const answer = (i) => faults[i]?.() ?? reply(200, {});
  expect(await runJob(answer, { retries: 3 })).toEqual({ results: [{}], times: [0, 500, 1500, 3500] });
  expect(said).toEqual(['Waiting 1 s to try again: the reply is not JSON ({"cut)']);
  expect((await runJob(answer, { retries: 2 })).results).toEqual(["HTTP 500"]);
});
