// One request to a JSON service, and the ways in which it can fail.
import { findReason } from "../download.ts";
import { errorMessage } from "../errors.ts";
import { asNumber, asObject } from "../json.ts";

const LONGEST_MESSAGE = 300;

/** A reply began, but no whole JSON came of it. */
export class BrokenReply extends Error {}

/** The service refused the request. */
export class HttpError extends Error {
  constructor(
    readonly status: number,
    said: string,
    /** How long it asks to be left alone. */
    readonly retryAfterMs?: number,
    /** Whether the account is out of credit, or of the day's allowance. */
    readonly isQuotaSpent = false,
  ) {
    super(`HTTP ${status} ${said}`.trim());
  }
}

function tryParse(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** Services put their message in many places, and Gemini wraps it all in a list. Any other body is its own message. */
function findMessage(text: string): string {
  const json = tryParse(text);
  if (json === undefined) return text.replace(/<\/?[a-z!][^<>]*>/gi, "");
  const { error, message, detail } = asObject([json].flat()[0]);
  return [asObject(error).message, message, detail, error].find((said) => typeof said === "string") ?? text;
}

/** OpenAI gives milliseconds, the standard gives seconds or a date, and Gemini gives seconds in the body. */
function readRetryAfter(headers: Headers, text: string): number | undefined {
  const after = headers.get("retry-after") ?? "";
  // The service's clock may not agree with this machine's.
  const now = Date.parse(headers.get("date") ?? "") || Date.now();
  return [
    Number.parseFloat(headers.get("retry-after-ms") ?? ""),
    /^[\d.]+$/.test(after) ? 1000 * Number(after) : Date.parse(after) - now,
    1000 * Number(/"retryDelay":\s*"([\d.]+)s"/.exec(text)?.[1]),
  ].find((ms) => ms >= 0);
}

/** Gives the reply's JSON. No error holds the `key`, though some services quote it back. */
export async function requestJson(url: string, init: RequestInit, key?: string): Promise<unknown> {
  const tidy = (said: string) => errorMessage(key ? said.replaceAll(key, "[key]") : said).slice(0, LONGEST_MESSAGE);
  const response = await fetch(url, init).catch((error) => {
    throw new Error(`the server does not answer (${tidy(findReason(error))})`);
  });
  const text = await response.text().catch((error) => {
    if (response.ok) throw new BrokenReply(`the reply was cut short (${findReason(error)})`);
    return "";
  });
  const refuse = (status: number) =>
    new HttpError(
      // OpenAI calls it a rate limit when one request is over a whole minute's tokens, but no wait helps that.
      status === 429 && text.includes("Request too large") ? 413 : status,
      tidy(findMessage(text)),
      readRetryAfter(response.headers, text),
      /insufficient_quota|PerDay/.test(text),
    );
  if (!response.ok) throw refuse(response.status);
  const json = tryParse(text);
  if (json === undefined) throw new BrokenReply(`the reply is not JSON (${tidy(findMessage(text))})`);
  // A gateway that has sent its status already puts a later error in the body.
  const { error } = asObject(json);
  if (error) throw refuse(asNumber(asObject(error).code) ?? 502);
  return json;
}
