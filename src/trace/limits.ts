/** Far above the paper's prompts of 15 to 250 characters. */
export const MAX_PROMPT_CHARACTERS = 16_000;

export function checkPromptText(text: string, name = "prompt"): string {
  if (!text.trim()) throw new Error(`the ${name} is empty`);
  if (text.length > MAX_PROMPT_CHARACTERS) {
    throw new Error(`the ${name} has ${text.length} characters; the limit is ${MAX_PROMPT_CHARACTERS}`);
  }
  return text;
}

export function checkTemperature(temperature: number): number {
  if (!(temperature >= 0 && Number.isFinite(temperature))) {
    throw new Error(`the temperature is ${temperature}; it must be a number above 0, or 0 for greedy`);
  }
  return temperature;
}
