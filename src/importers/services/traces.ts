// One reply as a trace: how its values are to be read, the checks, and what remains in doubt.
import { LogitLevels } from "../../math/distribution.ts";
import type { Doubt } from "../../study/caveats.ts";
import { defaultTraceId } from "../../trace/condition.ts";
import { keptAt, plainSampler } from "../../trace/sampler.ts";
import { rankInScope, type Trace } from "../../trace/trace.ts";
import { asNumber } from "../../util/json.ts";
import { unusedName } from "../../util/strings.ts";
import { type ReadOptions, readTraceJson } from "../trace-jsonl/read.ts";
import type { Answer } from "./answers.ts";
import { checkCandidates, checkMass, checkText, findScale, hideFloor, rescale } from "./checks.ts";
import { respell } from "./spellings.ts";
import { buildSteps, type SyntheticIds } from "./steps.ts";
import { hasCutMasks, type Survey, UnclearValues } from "./survey.ts";

/** What keeps the ids of one import apart. */
export interface Ids {
  isTaken(traceId: string, model?: string): boolean;
  syntheticIds: SyntheticIds;
}

/** A cut that is worked out from a short head may seem to drop the very token that was drawn. */
export function widenCutsToDrawn({ steps }: Trace): void {
  const [{ sampler }] = steps;
  const scratch = new LogitLevels();
  for (const step of steps) {
    if (sampler && keptAt(step, sampler, scratch) < rankInScope(step, "head")) step.kept = rankInScope(step, "head");
  }
}

/** Whether the values come after temperature: by the user's word, else by the evidence, else by the service's habit. */
function isTempered(answer: Answer, survey: Survey, hasMasks: boolean, { values }: ReadOptions): boolean | undefined {
  const { service, masked, supplied } = answer.reply;
  if (supplied) return false;
  if (values) return values === "tempered";
  const shown = masked || (survey.isTempered() ?? (survey.showsCut || service.tempered || undefined));
  if (shown === undefined && hasMasks && ![0, 1, undefined].includes(asNumber(answer.header.temperature))) {
    throw new UnclearValues(
      "its candidates are masked as they are after sampling, so its values may come after temperature; give --values tempered or --values raw",
    );
  }
  return shown ?? service.tempered;
}

export function buildTrace(answer: Answer, survey: Survey, ids: Ids, options: ReadOptions) {
  const scale = survey.chooseScale(findScale(answer.reply));
  const reply = respell(hideFloor(rescale(answer.reply, scale)));
  const hasMasks = hasCutMasks(reply, answer);
  const tempered = isTempered(answer, survey, hasMasks, options);
  const masked = reply.masked || (hasMasks && tempered);
  checkCandidates(reply);
  // Dividing by a temperature above 1 may leave values that no longer add up to 1.
  if (!options.values && !tempered) checkMass(reply);
  const { k, steps, missing, end, tokens } = buildSteps(reply, !tempered, ids.syntheticIds, options.spellToken);
  checkText(reply, tokens);

  const { header, truncation } = answer;
  const sampler = { ...truncation, temperature: Number(header.temperature) };
  if (truncation && steps.length > 0) {
    steps[0].sampler = plainSampler(sampler);
    // Masked values have been through the cut already, so it must take no more of them.
    if (masked) for (const step of steps) step.kept = step.logits.filter((logit) => logit !== null).length;
  }
  const ownDoubts = [tempered === undefined && "unverified", reply.merged && "merged", masked && "masked"] as const;
  const drawDoubts = answer.doubts.filter((doubt) => !masked || (doubt !== "truncated" && doubt !== "unplaced"));
  const doubts: Doubt[] = [...ownDoubts.flatMap((doubt) => doubt || []), ...drawDoubts];
  const provenance = { service: reply.service.name, ...(doubts.length > 0 && { doubts }) };
  const id = unusedName(defaultTraceId(`${header.prompt_id}`.trim(), sampler), (id) => ids.isTaken(id, header.model));
  const [origin, values] = [reply.supplied ? "supplied" : "sampled", tempered ? "tempered" : "raw"];
  const json = { ...header, id, k, origin, end, text: reply.text, missing, provenance, values, steps };
  const read = readTraceJson(json, options);
  widenCutsToDrawn(read.trace);
  return read;
}
