// What must be true of every page of the manual. e2e/walk-throughs.spec.ts runs the walk-throughs.
import { existsSync, readdirSync, statSync } from "node:fs";
import { join, posix } from "node:path";
import { sum } from "d3-array";
import { expect, test } from "vitest";
import { listCommands, readPage } from "./support/manual.ts";
import { ROOT } from "./support/paths.ts";

const listFolder = (folder: string) => readdirSync(join(ROOT, folder)).map((name) => `${folder}/${name}`);
const PAGES = ["README.md", "CHANGELOG.md", ...listFolder("docs").filter((path) => path.endsWith(".md"))];

const readProse = (path: string) => readPage(path).replace(/^```.*?^```$/gms, "");

/** As GitHub makes them from the headings. */
const listAnchors = (path: string) =>
  [...readProse(path).matchAll(/^#+ (.*)/gm)].map(([, heading]) =>
    heading
      .toLowerCase()
      .replace(/[^\p{L}\d _-]/gu, "")
      .replaceAll(" ", "-"),
  );

const links = PAGES.flatMap((page) =>
  [...readProse(page).matchAll(/\[([^\]]*)\]\((?!https?:)([^)#]*)#?([^)]*)\)/g)].map(([, text, file, anchor]) => ({
    page,
    text,
    target: file ? posix.join(posix.dirname(page), file) : page,
    anchor,
  })),
);

test("every link has a text, and leads to a file and a heading that exist", () => {
  const isWhole = ({ text, target, anchor }) =>
    text && existsSync(join(ROOT, target)) && (!anchor || listAnchors(target).includes(anchor));
  expect(links.length).toBeGreaterThan(100);
  expect(links.filter((link) => !isWhole(link))).toEqual([]);
});

test("the README leads to every page", () => {
  const targets = links.filter(({ page }) => page === "README.md").map(({ target }) => target);
  expect(PAGES.slice(1).filter((page) => !targets.includes(page))).toEqual([]);
});

test("every picture is shown, and together they take under 1 MB", () => {
  const pictures = listFolder("docs/pictures");
  expect(pictures.filter((path) => !links.some(({ target }) => target === path))).toEqual([]);
  expect(sum(pictures, (path) => statSync(join(ROOT, path)).size)).toBeLessThan(1e6);
});

test("the commands mean the same to a Unix shell and to Windows PowerShell", () => {
  const commands = PAGES.map(readPage).flatMap(listCommands);
  const isPortable = (command: string) =>
    !/^\w+=|^export |[$`\\]/.test(command) && !/[&|<*,;'()[\]{}]/.test(command.replace(/"[^"]*"/g, ""));
  expect(commands.length).toBeGreaterThan(40);
  expect(commands.filter((command) => !isPortable(command))).toEqual([]);
});
