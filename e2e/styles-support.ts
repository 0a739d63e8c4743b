// Checks of the style sheets that are run in every browser. The functions named `read…` and `find…` run in the page.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { ROOT } from "../test/support/paths.ts";

export const UNDERLINE = { line: "underline", thickness: "2px", inLeakColour: true };

/** How a draw from outside the plausible set is underlined. */
export function readUnderline() {
  const style = getComputedStyle(document.querySelector(".token.stray > span"));
  const probe = document.body.appendChild(document.createElement("i"));
  probe.style.color = "var(--leak)";
  const inLeakColour = style.textDecorationColor === getComputedStyle(probe).color;
  probe.remove();
  return { line: style.textDecorationLine, thickness: style.textDecorationThickness, inLeakColour };
}

/** The page works without these: each only refines it, or stands beside a fallback. */
const OPTIONAL = [
  "-webkit-tap-highlight-color",
  "field-sizing",
  "position-area",
  "position-try-fallbacks",
  "scrollbar-color",
  "text-wrap",
];

/**
 * Every declaration of the app, with its variables filled in, since a browser accepts any value that holds one. Those
 * with a variable that only a script sets are left out.
 */
export function listDeclarations(): string[][] {
  const css = readdirSync(join(ROOT, "src"), { recursive: true, encoding: "utf8" })
    .filter((path) => path.endsWith(".css"))
    .map((path) => readFileSync(join(ROOT, "src", path), "utf8"))
    .join("")
    .replace(/\/\*.*?\*\/|@(font-face|page)[^}]*}/gs, "");
  const all = [...css.matchAll(/^\s*([a-z-]+):\s([^;{}]+);/gm)].map(([, property, value]) => [property, value]);
  const variables = Object.fromEntries(all);
  const fill = (value: string) =>
    value.replace(/var\((--[a-z-]+)\)/g, (unset, name) => (variables[name] ? fill(variables[name]) : unset));
  return all
    .map(([property, value]) => [property, fill(value).replace("!important", "")])
    .filter(([property, value]) => !OPTIONAL.includes(property) && !value.includes("var("));
}

/** The build adds the prefixes that WebKit needs. */
export function findUnsupported(declarations: string[][]): string[][] {
  return declarations.filter(([name, value]) => !CSS.supports(name, value) && !CSS.supports(`-webkit-${name}`, value));
}
