import OpenAI, { APIConnectionError, APIError } from "openai";
import type { Reply } from "../../importers/services/reply.ts";
import { readReplies } from "../../importers/services/shapes.ts";
import { errorMessage } from "../../util/errors.ts";
import { asObject } from "../../util/json.ts";
import { messageWithoutKey } from "../../util/node/api-key.ts";

export interface Address {
  url: string;
  key?: string;
  retries: number;
}

/** It is about one request, and another may succeed. Any other error ends a capture. */
export class RequestFailed extends Error {}

/** Posts `body`, or without one, gets. A retry sends the same bytes, so the same seed. */
export type SendRequest = (path: string, body?: object) => Promise<unknown>;

export function readServerReply(body: unknown): Reply {
  try {
    const [reply] = readReplies(asObject(body));
    if (!reply) throw new Error("it has no choice");
    return reply;
  } catch (error) {
    throw new RequestFailed(`a faulty reply: ${errorMessage(error)}`);
  }
}

export function connect({ url, key, retries }: Address): SendRequest {
  if (!/^https?:\/\/./i.test(url)) throw new Error("give the server's address in full, such as http://localhost:8000");
  const client = new OpenAI({
    // People know their server by its OpenAI base, but not all that is needed lies under that.
    baseURL: url.replace(/\/(v1\/?)?$/, ""),
    apiKey: key ?? "none",
    organization: null,
    project: null,
    maxRetries: retries,
  });
  return async (path, body) => {
    try {
      return await (body ? client.post(path, { body }) : client.get(path));
    } catch (error) {
      const message = messageWithoutKey(error, key);
      if (error instanceof APIConnectionError || error instanceof TypeError) {
        throw new Error("the server does not answer, or took over five minutes");
      }
      const status = error instanceof APIError ? (error.status ?? 0) : 0;
      if (status === 401 || status === 403) throw new Error(`HTTP ${status}; name its key's variable with --key-env`);
      if (status === 404) throw new Error(`it has no ${path}, or not this model (HTTP ${message})`);
      throw new RequestFailed(status ? `HTTP ${message}` : `an unreadable reply (${message})`);
    }
  };
}
