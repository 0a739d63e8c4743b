import type { Architecture } from "./architecture.ts";
import { GPT2 } from "./gpt2.ts";
import { LLAMA } from "./llama.ts";
import { MISTRAL } from "./mistral.ts";
import { QWEN2 } from "./qwen2.ts";
import { QWEN3 } from "./qwen3.ts";
import { SMOLLM3 } from "./smollm3.ts";

const ARCHITECTURES = [LLAMA, MISTRAL, QWEN2, QWEN3, SMOLLM3, GPT2];

/** The case of the class's name is ignored, since early checkpoints spell it in other ways, as `LLaMAForCausalLM`. */
export function findArchitecture(modelType: string | undefined, className: string | undefined): Architecture {
  const found = ARCHITECTURES.find((architecture) => architecture.modelType === modelType);
  if (found && (className ?? found.name).toLowerCase() === found.name.toLowerCase()) return found;
  const known = ARCHITECTURES.map(({ name }) => name).join(", ");
  throw new Error(
    `the architecture is ${className ?? modelType ?? "unnamed"} (${modelType}); only ${known} can be converted`,
  );
}
