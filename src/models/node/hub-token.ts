import { existsSync, readFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";

/** The token that `hf auth login` stored, from where huggingface_hub's `constants.py` puts it. */
function readLogin(): string | undefined {
  const { HF_TOKEN_PATH, HF_HOME, XDG_CACHE_HOME, HF_HUB_DISABLE_IMPLICIT_TOKEN = "" } = process.env;
  if (/^(1|on|yes|true)$/i.test(HF_HUB_DISABLE_IMPLICIT_TOKEN)) return undefined;
  const home = HF_HOME || join(XDG_CACHE_HOME || "~/.cache", "huggingface");
  const path = (HF_TOKEN_PATH || join(home, "token")).replace(/^~(?=[/\\])/, homedir);
  return existsSync(path) ? readFileSync(path, "utf8") : undefined;
}

/** The user's token for the Hub, if there is one. */
export function findHubToken(): string | undefined {
  const { HF_TOKEN, HUGGING_FACE_HUB_TOKEN } = process.env;
  return (HF_TOKEN || HUGGING_FACE_HUB_TOKEN || readLogin())?.replace(/\s/g, "") || undefined;
}
