import type { Candidate } from "../trace/candidates.ts";
import { count, visible } from "../util/format.ts";

/** A generous mean width of a character in the charts' type. Measuring would force a layout at every frame. */
const CHARACTER_PX = 6.9;

export function textWidth(text: string): number {
  return text.length * CHARACTER_PX;
}

export function clip(text: string, width: number): string {
  const room = Math.floor(width / CHARACTER_PX);
  const characters = [...text];
  return characters.length <= room ? text : `${characters.slice(0, Math.max(1, room - 1)).join("")}…`;
}

/** What to call a candidate: its name, or failing that its id, or failing that its rank. */
export function candidateLabel({ name, id, rank }: Candidate): string {
  if (name !== null) return visible(name);
  return id === null ? `rank ${count(rank ?? 0)}` : `id ${id}`;
}

export function wrap(text: string, width: number): string[] {
  const lines = [""];
  for (const word of text.split(" ")) {
    if (lines.at(-1) && 0.88 * textWidth(`${lines.at(-1)} ${word}`) > width) lines.push("");
    lines[lines.length - 1] += `${word} `;
  }
  return lines;
}
