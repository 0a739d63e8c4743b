// A model's chat template, rendered alike on any day, in any time zone and in any locale.
import { Template } from "@huggingface/jinja";
import { utcFormat } from "d3-time-format";
import { withErrorContext } from "../../util/errors.ts";
import { asObject, asString, type Json } from "../../util/json.ts";

/** Templates that print today's date are given this one, which is Llama 3.1's default. */
const TODAY = new Date("2024-07-26T00:00:00Z");
const formatToday = (format: string) => utcFormat(format)(TODAY);

/** The library declares a `strftime_now` of its own, which only the template itself can replace. */
const PREAMBLE = "{% set strftime_now = format_today %}\n";

/** The control tokens that a template may spell by their roles. */
const TOKEN_ROLES = ["bos_token", "eos_token", "unk_token", "sep_token", "pad_token", "cls_token", "mask_token"];

/** A tokenizer's config gives a control token as text, or as an object that holds the text. */
export const readControlToken = (config: Json, role: string) =>
  asString(config[role]) ?? asString(asObject(config[role]).content);

/** A config has one template, or a list of named ones. */
function pickTemplate({ chat_template: given }: Json): string {
  const source = Array.isArray(given) ? given.find(({ name }) => name === "default")?.template : given;
  if (typeof source !== "string") throw new Error('the model has no chat template named "default"');
  return source;
}

/** Gives the user's turn, after any system turn, up to where the model's reply begins. */
export type RenderChat = (user: string, system?: string) => string;

/** The template in a tokenizer's config, if it has one. It is parsed when first used, so a raw prompt needs none. */
export function readChatTemplate(config: Json): RenderChat | undefined {
  if (!config.chat_template) return undefined;
  const tokens = Object.fromEntries(TOKEN_ROLES.map((role) => [role, readControlToken(config, role)]));
  let template: Template | undefined;
  return (user, system) => {
    template ??= new Template(PREAMBLE + pickTemplate(config));
    return template.render({
      ...tokens,
      messages: [...(system ? [{ role: "system", content: system }] : []), { role: "user", content: user }],
      tools: null,
      documents: null,
      add_generation_prompt: true,
      enable_thinking: false,
      date_string: formatToday("%d %b %Y"),
      format_today: formatToday,
    });
  };
}

/** Tries a stand-in, since a template may edit the real text: SmolLM3's takes `/think` out of it. */
export function checkSystemTurn(renderChat: RenderChat | undefined): void {
  if (!renderChat) {
    throw new Error("the model has no chat template, and so no system turn; put that text at the start of the prompt");
  }
  const standIn = "A stand-in for the system prompt";
  const chat = withErrorContext("the model's chat template refuses a system prompt", () =>
    renderChat("Hello", standIn),
  );
  if (!chat.includes(standIn)) {
    throw new Error("the model's chat template leaves a system prompt out; put that text at the start of the prompt");
  }
}
