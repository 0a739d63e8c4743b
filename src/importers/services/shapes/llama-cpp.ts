// llama.cpp's own `/completion`.
import { asNumber, asObject, asString, requireList } from "../../../util/json.ts";
import { readChatPositions } from "../entries.ts";
import type { Service, Shape } from "../reply.ts";

export const LLAMA_CPP: Service = {
  name: "llama.cpp",
  tempered: false,
  defaultCuts: ["top_k", "top_p", "min_p"],
  order: "before",
};

/** Whether the entries were asked for with `post_sampling_probs`. */
export const isAfterSampling = (entries: unknown) => "prob" in asObject(requireList(entries, "probabilities")[0]);

export const llamaCppShape: Shape = {
  matches: (body) => "completion_probabilities" in body || "stop_type" in body || ("id_slot" in body && "stop" in body),
  continues: (body) => body.stop === false,
  read(body) {
    return {
      service: LLAMA_CPP,
      positions: readChatPositions(body.completion_probabilities),
      masked: isAfterSampling(body.completion_probabilities),
      text: asString(body.content),
      finish: body.stop_type === "limit" ? "length" : asString(body.stop_type),
      written: asNumber(body.tokens_predicted),
    };
  },
};
