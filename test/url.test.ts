import { readFileSync } from "node:fs";
import fc from "fast-check";
import { expect, test } from "vitest";
import { parseLanes } from "../src/app/lanes.ts";
import { inStudy, parseView, URL_KEYS, viewHash } from "../src/app/url.ts";

test("a view survives its URL, and nonsense falls back on the defaults", () => {
  const text = fc.string({ unit: "grapheme" });
  fc.assert(
    fc.property(text, text, fc.nat(), (prompt, search, position) => {
      const view = {
        ...parseView(""),
        prompt,
        search,
        trace: `${prompt}@0.8`,
        position,
        shade: "n#_q",
        alpha: 99,
        t: 0.35,
      };
      expect(parseView(viewHash(view))).toEqual(view);
    }),
  );
  expect(parseView("#/explore?alpha=7&t=-1&position=x&shade=__proto__&scope=")).toEqual(parseView("#/explore"));
});

test("whatever text any keys hold, writing the view and reading it again changes nothing", () => {
  const words =
    "head full 95 99 n_q entropy_p metrics all wasm 0.3,1.5 0.30,2e0 0,2:llama.cpp min_p=0.10 1,1,1,1,1 & = ? # % +".split(
      " ",
    );
  const numbers = [fc.integer({ min: -3, max: 300 }), fc.double({ min: 0.01, max: 4 })].map((n) => n.map(String));
  const text = fc.oneof(fc.constantFrom(...words), ...numbers, fc.string({ unit: "grapheme" }));
  const query = fc.record(Object.fromEntries(Object.keys(URL_KEYS).map((name) => [name, text])), { requiredKeys: [] });
  fc.assert(
    fc.property(fc.constantFrom("idea", "explore", "figures", "live"), query, (route, values) => {
      const view = parseView(`#/${route}?${new URLSearchParams(values)}`);
      expect(parseView(viewHash(view))).toEqual(view);
    }),
    { seed: 1, numRuns: 1000 },
  );
});

test.each([
  ["#/explore?prompt=scene-001&trace=scene-001@1.5&position=0&t=0.7", { position: 0, t: 0.7, scope: "full" }],
  ["#/explore?study=s&alpha=99&scope=head&shade=n_q&show=metrics", { alpha: 99, shade: "n#_q", show: "metrics" }],
  ["#/explore?search=a+b&family=uses&temperatures=0.8,1.2,1.4", { search: "a b", temperatures: "0.8,1.2,1.4" }],
  ["#/figures?compare=s&k=20&panel=llm&figure=figure-3&rows=all&sort=-2", { scope: "head", k: 20, sort: "-2" }],
  ["#/figures?scope=full", { scope: "full" }],
  ["#/live?model=hub:a/b:q4&device=wasm&lanes=0.3,1.5", { model: "hub:a/b:q4", device: "wasm", lanes: "0.3,1.5" }],
  ["#/live?lanes=0,1.5:top_k=40,top_p=0.9,order=before,1.5", { lanes: "0,1.5:top_k=40,top_p=0.9,order=before,1.5" }],
  ["#/explore?t=2&cut=min_p=0.1", { t: 2, cut: "min_p=0.1" }],
  ["#/", { route: "idea" }],
  ["#/idea?t=1.4&step=4", { route: "idea", t: 1.4, step: 4 }],
])("the link %s keeps its meaning and its spelling", (link, values) => {
  expect(parseView(link)).toMatchObject(values);
  expect(viewHash(parseView(link))).toBe(link);
});

test.each([
  ["", "#/"],
  ["#/idea/", "#/"],
  ["#/?utm_source=mail", "#/"],
  ["#/tour", "#/"],
  ["#/tour?step=5&t=1.5", "#/idea?t=1.5&step=4"],
  ["#/?prompt=scene-001&position=4", "#/explore?prompt=scene-001&position=4"],
  ["#?study=s", "#/explore?study=s"],
])("the link %j leads to %s", (link, target) => {
  expect(viewHash(parseView(link))).toBe(target);
});

test.each([
  ["#/explore?prompt=p&alpha=95&scope=head&family=f&k=5", "#/explore?study=other&alpha=95&scope=head"],
  ["#/figures?compare=c&scope=full&panel=llm", "#/figures?study=other"],
])("another study keeps how %s looks at things, and nothing that it names", (link, moved) => {
  expect(viewHash(inStudy(parseView(link), "other"))).toBe(moved);
});

test("a lane has a temperature and a sampler's cuts, and a list with nonsense in it is not used", () => {
  const lanes = (text) => parseLanes(parseView(`#/live?lanes=${text}`).lanes);
  expect(lanes("0,1.5:top_k=5,min_p=0.1,2:transformers")).toEqual([
    { temperature: 0 },
    { temperature: 1.5, top_k: 5, min_p: 0.1 },
    { temperature: 2, top_k: 50 },
  ]);
  for (const text of ["", "1,", "9", "1:min_p=7", "1:typical_p=0.5", ":none"])
    expect(lanes(text)).toEqual(lanes("0.3,0.8,1.5"));
});

test("the manual lists every key", () => {
  const links = readFileSync("docs/using.md", "utf8").split("## Links")[1];
  expect(Object.keys(URL_KEYS).filter((name) => !links.includes(`\`${name}\``))).toEqual([]);
});
