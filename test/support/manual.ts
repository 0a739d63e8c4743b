// The examples in the manual's pages, for the tests that run them and for the pictures of what they make.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { ROOT } from "./paths.ts";

export const readPage = (path: string) => readFileSync(join(ROOT, path), "utf8");

/** The contents of a page's code blocks in one language. */
export const findBlocks = (page: string, language: string) =>
  [...page.matchAll(new RegExp(`^\`\`\`${language}\n(.*?)^\`\`\`$`, "gms"))].map(([, code]) => code);

/** A page's shell commands, without their comments. */
export const listCommands = (page: string) =>
  findBlocks(page, "sh").flatMap((code) =>
    code
      .replace(/ +# .*/g, "")
      .trim()
      .split("\n"),
  );

/** A command's words. The manual quotes only with double quotes, and escapes nothing. */
export const splitWords = (command: string) =>
  [...command.matchAll(/"([^"]*)"|\S+/g)].map(([word, quoted]) => quoted ?? word);
