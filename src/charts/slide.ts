// A picture as a slide of 16 by 9, with its title above and its provenance below.
import { create, type Selection } from "d3";
import { breakLines } from "./break-lines.ts";
import { SANS, serializeSvg } from "./export.ts";

/** The slide's own units. They are few, so that the charts' type is large on a wall. */
const [WIDTH, HEIGHT] = [768, 432];
const MARGIN = 32;
const PICTURE_TOP = 88;
export const PICTURE_SIZE = { width: WIDTH - 2 * MARGIN, height: 256 };
const FOOTER_LINE = 14;

export type Group = Selection<SVGGElement, undefined, null, undefined>;

export interface SlideWords {
  title: string;
  subtitle: string;
  /** Each gets up to two lines. The file's description holds them whole. */
  provenance: string[];
}

/** Whether a line is no wider than the picture. Whoever opens the file may have a wider font, so it leaves some room. */
export function measureFit(font: string): (line: string) => boolean {
  const canvas = new OffscreenCanvas(1, 1).getContext("2d") as OffscreenCanvasRenderingContext2D;
  canvas.font = font;
  return (line) => canvas.measureText(line).width <= 0.96 * PICTURE_SIZE.width;
}

function fitLines(words: string, font: string, most: number): string[] {
  const text = words.replace(/\s+/g, " ").trim();
  const lines = breakLines(text, measureFit(`${font} ${SANS}`)).map(({ start, end }) => text.slice(start, end));
  return lines.length > most ? lines.slice(0, most).with(-1, `${lines[most - 1]}…`) : lines;
}

/** The slide as the text of an SVG file. `draw` fills the picture, which it can measure, and gives the words around it. */
export function makeSlide(draw: (picture: Group) => SlideWords): string {
  const svg = create("svg")
    .attr("viewBox", `0 0 ${WIDTH} ${HEIGHT}`)
    .attr("width", 960)
    .attr("height", 540)
    .attr("font-family", SANS)
    .style("position", "fixed")
    .style("fill", "var(--ink)")
    .style("font-size", "12px");
  const [name, description] = [svg.append("title"), svg.append("desc")];
  svg.append("rect").attr("width", WIDTH).attr("height", HEIGHT).style("fill", "white");
  document.body.append(svg.node() as SVGSVGElement);
  try {
    const picture = svg.append("g").attr("transform", `translate(${MARGIN} ${PICTURE_TOP})`);
    const { title, subtitle, provenance } = draw(picture);
    name.text(title);
    description.text([subtitle, ...provenance].join("\n"));

    const write = (line: string, y: number, font: string, ink: string) =>
      svg.append("text").attr("x", MARGIN).attr("y", y).style("font", `${font} ${SANS}`).style("fill", ink).text(line);
    const titleFont = fitLines(title, "600 20px", 2).length > 1 ? "600 14px" : "600 20px";
    write(fitLines(title, titleFont, 1)[0], 44, titleFont, "var(--ink)");
    write(fitLines(subtitle, "13px", 1)[0], 66, "13px", "var(--soft)");
    const footer = provenance.flatMap((words) => fitLines(words, "10px", 2));
    for (const [i, line] of footer.entries())
      write(line, HEIGHT - 20 - FOOTER_LINE * (footer.length - 1 - i), "10px", "var(--faint)");
    return serializeSvg(svg);
  } finally {
    svg.remove();
  }
}
