// A shaded text as SVG. Each line is one piece of text, so that it can be read, searched and set right to left.
import { cumsum, max, min, range } from "d3";
import { visible } from "../util/format.ts";
import { breakLines, type Span } from "./break-lines.ts";
import { type Group, measureFit, PICTURE_SIZE } from "./slide.ts";

export interface ShadedToken {
  text: string;
  colour: string;
  /** From 0 to 1. */
  shade: number;
  isUnderlined: boolean;
}

const SERIF = "Georgia, 'Times New Roman', serif";
const FONT = `17px ${SERIF}`;
const LINE = 28;
const BASELINE = 19;
const MOST_LINES = Math.floor(PICTURE_SIZE.height / LINE);
/** As on the page. */
const DARKEST = 0.46;

const spellControls = (text: string) => text.replace(/[^\P{Cc}\n]/gu, visible);

/** Where some of a line's characters are drawn. */
function measureSpan(line: SVGTextElement, { start, end }: Span) {
  const boxes = range(start, Math.min(end, line.getNumberOfChars())).map((i) => line.getExtentOfChar(i));
  const x = min(boxes, (box) => box.x) ?? 0;
  return { x, width: (max(boxes, (box) => box.x + box.width) ?? 0) - x };
}

/** Draws as many lines as fit around the selected token, and gives the positions that they hold. */
export function drawPassage(picture: Group, tokens: ShadedToken[], selected: number): Span {
  const texts = tokens.map(({ text }) => spellControls(text));
  const whole = texts.join("");
  const ends = cumsum(texts, ({ length }) => length);
  const lines = breakLines(whole, measureFit(FONT));
  const own = lines.findLastIndex(({ start }) => start < ends[selected]);
  const first = own < MOST_LINES ? 0 : Math.min(lines.length - MOST_LINES, own - Math.floor(MOST_LINES / 2));
  const shown = lines.slice(first, first + MOST_LINES);

  const marks = picture.append("g");
  for (const [row, { start, end }] of shown.entries()) {
    if (start === end) continue;
    const line = picture
      .append("text")
      .attr("y", row * LINE + BASELINE)
      .attr("xml:space", "preserve")
      .attr("font-family", SERIF)
      .style("font", FONT)
      .style("white-space", "pre")
      .text(whole.slice(start, end));
    const element = line.node() as SVGTextElement;
    const addBox = (span: Span, top: number, height: number) => {
      const { x, width } = measureSpan(element, span);
      return marks
        .append("rect")
        .attr("x", x)
        .attr("y", row * LINE + top)
        .attr("width", width)
        .attr("height", height);
    };
    for (const [position, { colour, shade, isUnderlined }] of tokens.entries()) {
      const span = {
        start: Math.max(start, ends[position] - texts[position].length) - start,
        end: Math.min(end, ends[position]) - start,
      };
      if (span.start >= span.end) continue;
      const word = { ...span, start: span.start + Number(whole[start + span.start] === " ") };
      addBox(span, 2, 23)
        .style("fill", colour)
        .style("fill-opacity", DARKEST * shade);
      if (isUnderlined) addBox(word, 23, 2).style("fill", "var(--leak)");
      if (position === selected)
        addBox(word, 1, 25)
          .attr("rx", 3)
          .style("fill", "none")
          .style("stroke", "var(--ink)")
          .style("stroke-width", 1.5);
    }
    // In another font, the words then stay over their shading.
    line.attr("textLength", element.getComputedTextLength());
  }
  const isLast = first + MOST_LINES >= lines.length;
  return {
    start: first === 0 ? 0 : ends.findIndex((end) => end > shown[0].start),
    end: isLast ? tokens.length : ends.findIndex((end) => end >= shown[shown.length - 1].end) + 1,
  };
}
