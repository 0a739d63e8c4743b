/** A part of a text, from `start` up to `end`. */
export interface Span {
  start: number;
  end: number;
}

const graphemes = new Intl.Segmenter();

/** The lines of a text, less the spaces at their ends. It breaks between words, and within one that has no room. */
export function breakLines(text: string, fits: (line: string) => boolean): Span[] {
  const lines = [{ start: 0, end: 0 }];
  function add(start: number, end: number): void {
    const line = lines[lines.length - 1];
    if (line.end === line.start || fits(text.slice(line.start, end))) line.end = end;
    else lines.push({ start, end });
  }
  for (const { 0: word, index } of text.matchAll(/\n|\S+/g)) {
    if (word === "\n") lines.push({ start: index + 1, end: index + 1 });
    else if (fits(word)) add(index, index + word.length);
    else for (const part of graphemes.segment(word)) add(index + part.index, index + part.index + part.segment.length);
  }
  return lines;
}
