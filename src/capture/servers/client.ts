import type { Reply } from "../../importers/services/reply.ts";
import { readReplies } from "../../importers/services/shapes.ts";
import { errorMessage } from "../../util/errors.ts";
import { asObject } from "../../util/json.ts";
import { type Endpoint, jsonClient, type SendRequest } from "../../util/node/json-client.ts";
import { BrokenReply, HttpError } from "../../util/node/json-request.ts";

/** It is about one request, and another may succeed. Any other error ends a capture. */
export class RequestFailed extends Error {}

export function readServerReply(body: unknown): Reply {
  try {
    const [reply] = readReplies(asObject(body));
    if (!reply) throw new Error("it has no choice");
    return reply;
  } catch (error) {
    throw new RequestFailed(`a faulty reply: ${errorMessage(error)}`);
  }
}

/** A retry sends the same bytes, so the same seed. */
export function connect({ url, ...endpoint }: Endpoint): SendRequest {
  // People know their server by its OpenAI base, but not all that is needed lies under that.
  const send = jsonClient({ ...endpoint, url: url.replace(/\/v1\/?$/, "") });
  return (path, body) =>
    send(path, body).catch((error) => {
      if (error instanceof BrokenReply) throw new RequestFailed(error.message);
      if (!(error instanceof HttpError)) throw error;
      const { status, message } = error;
      if (status === 401 || status === 403) throw new Error(`${message}; name its key's variable with --key-env`);
      if (status === 404) throw new Error(`it has no ${path}, or not this model (${message})`);
      throw status === 429 ? error : new RequestFailed(message);
    });
}
