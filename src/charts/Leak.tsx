import { type PointerEvent, useId } from "react";
import type { Reading } from "../metrics/inspection.ts";
import type { Candidate } from "../trace/candidates.ts";
import { truncationName } from "../trace/sampler.ts";
import { count, percent, percentWithout, plainPercent, plural, tokenPercent } from "../util/format.ts";
import { ChartFrame } from "./ChartFrame.tsx";
import { BarLabels, Seams } from "./LeakMarks.tsx";
import { textWidth } from "./labels.ts";
import { type Band, type BandEdge, findBandEdge, listBands, nameBand } from "./leak-bands.ts";
import { ABOVE, BELOW, layOutLeak, SIDES } from "./leak-geometry.ts";
import { Rain, type Rainfall, rainReport } from "./Rain.tsx";
import { useGlide } from "./use-glide.ts";
import type { Size } from "./use-size.ts";

interface LeakProps {
  reading: Reading;
  candidates: Candidate[];
  /** How long the glide from token to token takes; with 0 it jumps. */
  glideMs?: number;
  /** Draws that fall into the picture. */
  rain?: Rainfall;
  /** For a newcomer: it speaks of words and long shots, and leaves out ranks and footnotes. */
  plain?: boolean;
  hovered?: number;
  onHover?: (place?: number) => void;
}

const TITLES = {
  long: ["p, what the model believes", "q, what the sampler draws from"],
  short: ["p, believed", "q, drawn from"],
  plain: ["its own odds", "odds after temperature"],
  plainCut: ["its own odds", "after temperature and cut"],
};
/** To a newcomer, drawing is sketching. */
const PLAIN_VERBS = { drawn: "picked", picked: "given", supplied: "given" };
const START: BandEdge = [0, 0];
const END: BandEdge = [1, 1];

/** Each token is a band from its width in p to its width in q, so that the tail visibly swells. */
export function Leak({ reading, candidates, glideMs, rain, plain, hovered, onHover }: LeakProps) {
  const { kernel, step, scope, width: setSize, leakage, outsideP, place, tokens, verb } = reading;
  const gradient = useId();
  const [from, progress] = useGlide(reading, glideMs === 0 ? null : step, glideMs);
  /** Where the cut after a rank lies at this moment of the glide. */
  const glide = (findRank: (reading: Reading) => number): BandEdge => {
    const now = findBandEdge(reading, findRank(reading));
    if (progress === 1) return now;
    const before = findBandEdge(from, findRank(from));
    return [before[0] + (now[0] - before[0]) * progress, before[1] + (now[1] - before[1]) * progress];
  };
  const bands = listBands(reading, (rank) => glide(() => rank));
  const edge = glide((r) => r.width);
  const far = glide((r) => Math.max(r.width, r.step.head.length));
  const drawn = glide((r) => r.place - 0.5);
  const cut = glide((r) => r.kernel.q.kept);
  const pointed = bands.find((band) => hovered && hovered > band.after && hovered <= band.last);

  const within = scope === "head" ? " within the head" : "";
  const k = step.head.length;
  const farStart = Math.max(k, setSize);
  const { kept } = kernel.q;
  const cutNote = `${reading.temperature === 0 ? "Greedy" : truncationName(reading.sampling)} keeps ${plural(kept, "token")}, and cuts ${percent(kernel.p.beyond(kept))} of p`;
  const pastHead = scope === "full" && tokens > k ? `${percent(kernel.q.beyond(k))} of q lies past the top ${k}` : "";
  const footnote = plain ? "" : kept < tokens ? cutNote : pastHead;
  const format = plain ? plainPercent : percent;
  const plainDescription = `The model gives its long shots ${format(outsideP)}, and they are picked ${format(leakage)} of the time.`;
  const description = `The plausible set of ${plural(setSize, "token")} holds ${percentWithout(outsideP)} of p and ${percentWithout(leakage)} of q${within}. Outside it lie ${percent(outsideP)} of p and ${percent(leakage)} of q. ${footnote}`;
  const readout = (band: Band) => {
    const { after, last } = band;
    const [p, q] = [kernel.p, kernel.q].map((side) => tokenPercent(side.beyond(after) - side.beyond(last)));
    return `${nameBand(band, reading, candidates)}: ${p} of p → ${after < kept ? `${q} of q` : "cut"}`;
  };

  const listNames = (band: Band) => {
    const label = nameBand(band, reading, candidates);
    if (!plain) return [label, label.replace("ranks ", "")];
    return /^(ranks?|id) \d/.test(label) ? [] : [label.replace(/^␣(?=.)/, "")];
  };
  const farNames = plain
    ? ["the rarest words", "rarest"]
    : [`ranks ${count(farStart + 1)}–${count(tokens)}`, `past ${count(farStart)}`];

  function draw(size: Size) {
    const { width } = size;
    const geometry = layOutLeak(size);
    const { top, bottom, x, xAt, ribbon, line, outline, bar, widest } = geometry;
    const base = size.height - BELOW;

    /** The two shares of one bar, either side of the set's edge, or as near to it as they fit. */
    const shares = (side: 0 | 1, y: number, inside: string, outside: string, leftLimit: number) => {
      const at = Math.min(width - textWidth(outside) - 10, Math.max(x(edge[side]), leftLimit + textWidth(inside) + 6));
      return (
        <>
          <text x={at - 6} y={y} textAnchor="end" className={`strong ${side ? "ink-q" : "ink-p"}`}>
            {inside}
          </text>
          <text x={at + 6} y={y} className="strong ink-leak">
            {outside}
          </text>
        </>
      );
    };
    function point({ currentTarget, clientX, clientY }: PointerEvent<SVGRectElement>): void {
      const box = currentTarget.getBoundingClientRect();
      const zoom = box.width / width;
      const y = ABOVE + (clientY - box.top) / zoom;
      onHover?.(bands.find((band) => xAt(band.right, y) >= (clientX - box.left) / zoom)?.last);
    }
    const roomy = width > 440;
    const [pTitle, qTitle] =
      TITLES[plain ? (truncationName(reading.sampling) ? "plainCut" : "plain") : roomy ? "long" : "short"];
    const rankedVerb = step.rank === null || !roomy ? verb : `${verb}, rank ${count(step.rank)}`;
    const drawnLabel = plain ? PLAIN_VERBS[verb] : rankedVerb;
    const labelLeft = x(drawn[1]) > width - textWidth(drawnLabel) - 12;

    return (
      <>
        <linearGradient id={gradient} x1={0} x2={0} y1={top} y2={bottom} gradientUnits="userSpaceOnUse">
          <stop className="stop-p" />
          <stop className="stop-q" offset={1} />
        </linearGradient>
        <pattern
          id={`${gradient}-hatch`}
          width={5}
          height={5}
          patternUnits="userSpaceOnUse"
          patternTransform="rotate(45)"
        >
          <rect className="hatch-ground" width={5} height={5} />
          <rect className="hatch" width={1.4} height={5} />
        </pattern>
        <path d={ribbon(START, edge)} fill={`url(#${gradient})`} />
        <path d={ribbon(edge, far)} className="ribbon-near" />
        <path d={ribbon(far, END)} className="ribbon-far" />
        {SIDES.map((side) => (
          <g key={side}>
            <rect {...bar(side, START, edge)} className={side ? "fill-q" : "fill-p"} />
            <rect {...bar(side, edge, far)} className="fill-near" />
            <rect {...bar(side, far, END)} className="fill-leak" />
          </g>
        ))}

        {cut[0] < 1 && <path className="cut" d={outline(cut, END)} fill={`url(#${gradient}-hatch)`} />}

        <Seams {...{ geometry, farStart }} bands={bands.slice(0, -1)} />
        {bands
          .filter((band) => band.last <= Math.min(farStart, kept) && widest(band) > textWidth("1"))
          .map((band) => (
            <BarLabels
              key={band.last}
              {...{ geometry, band }}
              zone={band.last <= setSize ? "inside" : "near"}
              labels={listNames(band)}
            />
          ))}
        <BarLabels geometry={geometry} band={{ left: cut, right: END }} zone="cut-label haloed" labels={["cut"]} />
        {kept === tokens && (
          <BarLabels geometry={geometry} band={{ left: far, right: END }} zone="far" labels={farNames} />
        )}
        {pointed && <path className="pointed" d={outline(pointed.left, pointed.right)} />}
        <path className="boundary" d={line(edge, plain ? 0 : 5)} />

        {rain && <Rain rain={rain} reading={reading} width={width} top={top} bottom={bottom} />}

        {place <= tokens && (
          <g className="draw">
            <path d={ribbon(drawn, drawn)} className="thread" />
            <circle cx={x(drawn[1])} cy={bottom} r={4.5} />
            <text
              className="haloed"
              x={x(drawn[1]) + (labelLeft ? -9 : 9)}
              y={bottom - 8}
              textAnchor={labelLeft ? "end" : "start"}
            >
              {drawnLabel}
            </text>
          </g>
        )}

        <rect
          className="target"
          y={ABOVE}
          width={width}
          height={base - ABOVE}
          onPointerMove={point}
          onPointerDown={point}
        />
        <text className="ink-p" y={ABOVE - 7}>
          {pTitle}
        </text>
        {plain
          ? shares(0, ABOVE - 7, "", `long shots ${format(outsideP)}`, textWidth(pTitle))
          : shares(0, ABOVE - 7, `plausible set ${percentWithout(outsideP)}`, percent(outsideP), textWidth(pTitle))}
        {plain
          ? shares(1, base + 17, "", `long shots ${format(leakage)}`, textWidth(qTitle))
          : shares(1, base + 17, percentWithout(leakage), `${percent(leakage)} leaks${within}`, 0)}
        <text className="ink-q" y={base + (plain ? 17 : 35)}>
          {qTitle}
        </text>
        <text className="faint" x={width} y={base + 35} textAnchor="end">
          {textWidth(footnote) + textWidth(qTitle) < width + 40
            ? footnote
            : kept < tokens && `keeps ${plural(kept, "token")}`}
        </text>
      </>
    );
  }

  const note = pointed ? (
    <span className="readout">{readout(pointed)}</span>
  ) : rain ? (
    <output className="readout">{rainReport(rain, reading)}</output>
  ) : (
    "each band is as wide as its tokens’ chance"
  );
  return (
    <ChartFrame
      name="leak"
      title="The leak"
      note={note}
      description={plain ? plainDescription : description}
      onLeave={onHover}
    >
      {draw}
    </ChartFrame>
  );
}
