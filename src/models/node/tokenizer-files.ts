import { statSync } from "node:fs";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { addErrorContext } from "../../util/errors.ts";
import { readTokenizer, TOKENIZER_FILES } from "../convert/checkpoint.ts";
import { checkHubId, HubRepo } from "./hub.ts";

/** The tokenizer of a local folder or a Hub model, without its weights. */
export async function tokenizerFiles(name: string): Promise<ReturnType<typeof readTokenizer>> {
  const scratch = await mkdtemp(join(tmpdir(), "thermoscope-"));
  try {
    if (statSync(name, { throwIfNoEntry: false })?.isDirectory()) return readTokenizer(name);
    checkHubId(name);
    const repo = new HubRepo(name);
    for (const file of TOKENIZER_FILES) await repo.downloadOptional(file, scratch);
    return readTokenizer(scratch);
  } catch (error) {
    throw addErrorContext(name, error);
  } finally {
    await rm(scratch, { recursive: true });
  }
}
