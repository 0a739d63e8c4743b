// A model's chat template, rendered alike on any day, in any time zone and in any locale.
import type { PreTrainedTokenizer } from "@huggingface/transformers";
import { utcFormat } from "d3-time-format";
import { withErrorContext } from "../../util/errors.ts";

/** Templates that print today's date are given this one, which is Llama 3.1's default. */
const TODAY = new Date("2024-07-26T00:00:00Z");
const formatToday = (format: string) => utcFormat(format)(TODAY);

/** The library declares a `strftime_now` of its own, which only the template itself can replace. */
const PREAMBLE = "{% set strftime_now = format_today %}\n";

/** The user's turn, after any system turn, up to where the model's reply begins. */
export function renderChat(tokenizer: PreTrainedTokenizer, user: string, system?: string): string {
  const turns = [...(system ? [{ role: "system", content: system }] : []), { role: "user", content: user }];
  const options = {
    chat_template: PREAMBLE + tokenizer.get_chat_template(),
    tokenize: false,
    add_generation_prompt: true,
    enable_thinking: false,
    date_string: formatToday("%d %b %Y"),
    format_today: formatToday,
  } as const;
  return tokenizer.apply_chat_template(turns, options);
}

/** Tries a stand-in, since a template may edit the real text: SmolLM3's takes `/think` out of it. */
export function checkSystemTurn(tokenizer: PreTrainedTokenizer): void {
  if (!tokenizer.chat_template) {
    throw new Error("the model has no chat template, and so no system turn; put that text at the start of the prompt");
  }
  const standIn = "A stand-in for the system prompt";
  const chat = withErrorContext("the model's chat template refuses a system prompt", () =>
    renderChat(tokenizer, "Hello", standIn),
  );
  if (!chat.includes(standIn)) {
    throw new Error("the model's chat template leaves a system prompt out; put that text at the start of the prompt");
  }
}
