import { scaleLinear } from "d3";
import type { Reading } from "../metrics/inspection.ts";
import type { Candidate } from "../trace/candidates.ts";
import { count, drawChance, plural, tokenPercent } from "../util/format.ts";
import { ChartFrame } from "./ChartFrame.tsx";
import { candidateLabel, clip } from "./labels.ts";
import type { Size } from "./use-size.ts";

interface CandidateBarsProps {
  reading: Reading;
  candidates: Candidate[];
  /** The place of the token that is pointed at, here or in the leak. */
  hovered?: number;
  onHover: (place?: number) => void;
  /** Branches with a token, where that is possible. */
  onPick?: (id: number) => void;
}

interface BarRow {
  /** Absent for the remainder. */
  place?: number;
  id?: number | null;
  label: string;
  p: number;
  q: number;
  drawn?: boolean;
}

const HEADER = 18;
const ROW_PX = 23;
const MOST_ROWS = 16;
const DESCRIBED_ROWS = 10;
const LABEL_PX = 98;
const NUMBER_PX = 66;

/** At most `limit` rows that add up to 1: the top tokens, the drawn one wherever it ranks, and the remainder. */
function buildRows({ kernel: { p, q }, place, tokens }: Reading, candidates: Candidate[], limit: number): BarRow[] {
  const toRow = (candidate: Candidate, at: number): BarRow => ({
    place: candidate.drawn ? place : at + 1,
    id: candidate.id,
    label: candidateLabel(candidate),
    p: p.probability(candidate.depth),
    q: q.probability(candidate.depth, candidate.drawn ? place : at + 1),
    drawn: candidate.drawn,
  });
  const drawnAt = candidates.findIndex((candidate) => candidate.drawn);
  const inOrder = candidates.filter((candidate, i) => !candidate.drawn || place === i + 1).length;
  const top = Math.min(inOrder, drawnAt < limit - 1 && drawnAt < inOrder ? limit - 1 : limit - 2);
  const rows = candidates.slice(0, top).map(toRow);
  const apart = drawnAt >= top ? toRow(candidates[drawnAt], drawnAt) : undefined;
  if (apart) rows.push(apart);
  const others = tokens - rows.length;
  if (others > 0) {
    rows.push({
      label: plural(others, "other"),
      p: p.beyond(top) - (apart?.p ?? 0),
      q: q.kept > top + Number(Boolean(apart?.q)) ? Math.max(Number.MIN_VALUE, q.beyond(top) - (apart?.q ?? 0)) : 0,
    });
  }
  return rows;
}

/** p and q side by side for the leading tokens. */
export function CandidateBars({ reading, candidates, hovered, onHover, onPick }: CandidateBarsProps) {
  const { rank } = reading.step;
  const { verb } = reading;
  const drawnNote = rank === null ? verb : `${verb} · rank ${count(rank)}`;
  const description = buildRows(reading, candidates, DESCRIBED_ROWS)
    .map(
      (row) =>
        `${row.label}${row.drawn ? ` (${drawnNote})` : ""}: p ${tokenPercent(row.p)}, q ${drawChance(row.q, reading.kernel.q.kept)}.`,
    )
    .join(" ");

  function draw({ width, height }: Size) {
    const limit = Math.max(4, Math.min(MOST_ROWS, Math.floor((height - HEADER) / ROW_PX)));
    const rows = buildRows(reading, candidates, limit);
    const step = Math.min(ROW_PX + 6, (height - HEADER) / limit);
    const room = width - LABEL_PX - 2 * NUMBER_PX;
    const length = scaleLinear([0, 1], [1, room]);
    const inSet = rows.findIndex((row, i) => row.place === reading.width && row.place === i + 1) + 1;
    return (
      <>
        <text className="ink-p" x={width - NUMBER_PX - 4} y={10} textAnchor="end">
          p before
        </text>
        <text className="ink-q" x={width - 4} y={10} textAnchor="end">
          q after
        </text>
        {rows.map((row, i) => {
          const barEnd = length(Math.max(row.p, row.q));
          const note = room - barEnd > 104 ? drawnNote : room - barEnd > 40 && verb;
          const stray = row.drawn && reading.place > reading.width;
          return (
            // biome-ignore lint/a11y/noStaticElementInteractions: a shortcut to what the Branch menu offers
            <g
              key={row.place ?? "others"}
              className={`row${row.drawn ? " drawn" : ""}${stray ? " stray" : ""}${row.place && row.place === hovered ? " hovered" : ""}`}
              transform={`translate(0 ${HEADER + (i + 0.5) * step})`}
              onPointerEnter={() => onHover(row.place)}
              onDoubleClick={() => typeof row.id === "number" && onPick?.(row.id)}
            >
              <title>{onPick && row.place ? `Double-click to branch with ${row.label}` : row.label}</title>
              <rect className="backdrop" y={-step / 2 + 1} width={width} height={step - 2} rx={4} />
              <text className={row.place ? "token-name" : "faint"} x={LABEL_PX - 8} dy="0.35em" textAnchor="end">
                {row.place ? clip(row.label, LABEL_PX - 10) : row.label}
              </text>
              <rect className="fill-p" x={LABEL_PX} y={-7.5} width={length(row.p)} height={7} rx={1} />
              <rect className="fill-q" x={LABEL_PX} y={0.5} width={length(row.q)} height={7} rx={1} />
              {row.drawn && (
                <text className="drawn-note" x={LABEL_PX + barEnd + 6} dy="0.35em">
                  {note}
                </text>
              )}
              <text className="number" x={width - NUMBER_PX - 4} dy="0.35em" textAnchor="end">
                {tokenPercent(row.p)}
              </text>
              <text className="number" x={width - 4} dy="0.35em" textAnchor="end">
                {drawChance(row.q, reading.kernel.q.kept)}
              </text>
            </g>
          );
        })}
        {inSet > 0 && <line className="boundary" x2={width} y1={HEADER + inSet * step} y2={HEADER + inSet * step} />}
      </>
    );
  }

  const note = reading.width < DESCRIBED_ROWS - 2 ? "the plausible set is above the dots" : "the likeliest tokens";
  return (
    <ChartFrame name="candidates" title="Candidates" note={note} description={description} onLeave={onHover}>
      {draw}
    </ChartFrame>
  );
}
