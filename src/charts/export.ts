// A figure as a file of its own: always light, with its title and its provenance.
import { create, type Selection, sum } from "d3";
import type { Table } from "../figures/spec.ts";
import { textWidth, wrap } from "./labels.ts";

const STYLES = [
  "fill",
  "fill-opacity",
  "stroke",
  "stroke-width",
  "stroke-dasharray",
  "stroke-linecap",
  "stroke-linejoin",
  "stroke-opacity",
  "stop-color",
  "opacity",
  "paint-order",
  "font-size",
  "font-style",
  "font-weight",
  "text-anchor",
];
const MARGIN = 24;
const LINE = 16;
const ROW = 22;
/** Pixels of a PNG for each of the SVG. */
const DENSITY = 2;
/** The page's own fonts stay behind. */
export const SANS = "Inter, Helvetica, Arial, sans-serif";

export type Svg = Selection<SVGSVGElement, undefined, null, undefined>;

const createDrawing = (width: number, height: number): Svg =>
  create("svg").attr("class", "drawing").attr("width", width).attr("height", height);

export const write = (svg: Svg, text: string, classes: string, x: number, y: number) =>
  svg.append("text").attr("class", classes).attr("x", x).attr("y", y).text(text);

/** The page shows a table in HTML, so its export is set here. */
export function tableSvg({ columns, rows }: Table): SVGSVGElement {
  const texts = [
    columns.map(({ label }) => label),
    ...rows.map((cells) => cells.map(({ text, aside }) => (aside ? `${text} ${aside}` : text))),
  ];
  const widths = columns.map((_, i) => 20 + Math.max(...texts.map((line) => textWidth(line[i]))));
  const svg = createDrawing(sum(widths), ROW * (texts.length + 1));
  columns.forEach(({ group, reported }, i) => {
    const left = sum(widths.slice(0, i));
    if (group !== columns[i - 1]?.group) write(svg, group ?? "", "strong", left + 20, 14);
    texts.forEach((line, row) => {
      const classes = [i > 0 && "number", reported && "reported", row === 0 && "strong"].filter(Boolean).join(" ");
      write(svg, line[i], classes, i ? left + widths[i] : 0, ROW * (row + 1) + 14);
    });
  });
  return svg.node() as SVGSVGElement;
}

/** Any CSS colour as `rgb()`, which every SVG editor reads. */
function plainColour(colour: string, canvas: CanvasRenderingContext2D): string {
  canvas.fillStyle = colour;
  canvas.fillRect(0, 0, 1, 1);
  return `rgb(${canvas.getImageData(0, 0, 1, 1).data.slice(0, 3).join(",")})`;
}

export function standaloneSvg(drawing: SVGSVGElement, title: string, footer: string[]): string {
  const [width, height] = ["width", "height"].map((name) => Number(drawing.getAttribute(name)));
  const titles = wrap(title, width / 1.3);
  const lines = footer.flatMap((text) => wrap(text, width));
  const top = MARGIN + 20 * titles.length + 8;
  const [outerWidth, outerHeight] = [width + 2 * MARGIN, top + height + LINE * (lines.length + 1) + MARGIN];
  const svg = createDrawing(outerWidth, outerHeight)
    .attr("viewBox", `0 0 ${outerWidth} ${outerHeight}`)
    .attr("font-family", SANS);
  svg.append("title").text(title);
  svg.append("rect").attr("width", outerWidth).attr("height", outerHeight).style("fill", "white");
  for (const [i, line] of titles.entries())
    write(svg, line, "strong", MARGIN, MARGIN + 12 + 20 * i).style("font-size", "15px");
  svg
    .append("g")
    .attr("transform", `translate(${MARGIN} ${top})`)
    .node()
    ?.append(...drawing.cloneNode(true).childNodes);
  for (const [i, line] of lines.entries()) write(svg, line, "faint small", MARGIN, top + height + LINE * (i + 1.5));
  return serializeSvg(svg);
}

/** The file's text, with the light theme's styles written into each element. */
export function serializeSvg(svg: Svg): string {
  // Styles resolve only inside the document, so the copy stands there, unseen, while they are read. Nothing is painted meanwhile.
  const root = svg.style("position", "fixed").style("visibility", "hidden").node() as SVGSVGElement;
  document.body.append(root);
  const { dataset } = document.documentElement;
  const theme = dataset.theme ?? "";
  dataset.theme = "light";
  const canvas = document
    .createElement("canvas")
    .getContext("2d", { willReadFrequently: true }) as CanvasRenderingContext2D;
  const elements = [root, ...root.querySelectorAll("*")];
  const styles = elements.map((element) => {
    const style = element.matches("text, path, line, rect, circle, stop") ? getComputedStyle(element) : undefined;
    return style ? STYLES.map((name) => [name, style.getPropertyValue(name)]) : [];
  });
  dataset.theme = theme;
  root.remove();
  elements.forEach((element, i) => {
    for (const name of ["class", "style", "role", "tabindex"]) element.removeAttribute(name);
    for (const [name, value] of styles[i]) {
      // A gradient or a pattern is named by the element itself.
      if (!value.startsWith("url("))
        element.setAttribute(name, value.includes("(") ? plainColour(value, canvas) : value);
    }
  });
  // XML has no place for most control characters, which a rater's name could hold.
  return new XMLSerializer().serializeToString(root).replace(/[^\P{Cc}\t\n]|[\uFFFE\uFFFF\p{Cs}]/gu, "\uFFFD");
}

export async function toPng(svg: string): Promise<Blob> {
  const image = new Image();
  image.src = `data:image/svg+xml,${encodeURIComponent(svg)}`;
  await image.decode();
  const canvas = new OffscreenCanvas(DENSITY * image.width, DENSITY * image.height);
  canvas.getContext("2d")?.drawImage(image, 0, 0, canvas.width, canvas.height);
  return canvas.convertToBlob();
}
