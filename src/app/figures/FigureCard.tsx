import "./figure-card.css";
import { useMutation } from "@tanstack/react-query";
import { range } from "d3";
import { memo, type ReactNode } from "react";
import { BarChart } from "../../charts/BarChart.tsx";
import { standaloneSvg, tableSvg, toPng } from "../../charts/export.ts";
import { LineChart } from "../../charts/LineChart.tsx";
import { PathChart } from "../../charts/PathChart.tsx";
import { useSize } from "../../charts/use-size.ts";
import type { BuiltFigure } from "../../figures/built-figure.ts";
import { chartCsv } from "../../figures/chart-csv.ts";
import type { Mark } from "../../figures/spec.ts";
import { PAPER_TEMPERATURES } from "../../trace/trace.ts";
import { errorMessage } from "../../util/errors.ts";
import { keepEquationsWhole } from "../../util/format.ts";
import { linkTo, navigate } from "../navigation.ts";
import { download } from "../ui/download.ts";
import { Notice } from "../ui/Notice.tsx";
import { joinConditions, parseView, type View } from "../url.ts";
import { DataTable, type TableControls } from "./DataTable.tsx";
import { FigureLink } from "./FigureLink.tsx";
import { useUnfolded } from "./place.ts";

const LEGEND =
  "Diamonds and italics are as reported by the paper (arXiv 2606.01451, CC BY 4.0). All else is computed by Thermoscope from:";

interface FigureCardProps {
  figure: BuiltFigure;
  table?: TableControls;
  /** Whether only its heading shows until that is chosen. */
  isFoldable?: boolean;
  /** Controls, between the heading and the chart. */
  children?: ReactNode;
}

/** Explore, with one condition's samples in its columns. */
function viewSamples({ study, prompt, condition = "", samples = 1 }: Mark): View {
  const columns = range(Math.min(samples, PAPER_TEMPERATURES.length));
  const blank = parseView("#/explore");
  return {
    ...blank,
    study: study ?? blank.study,
    prompt,
    conditions: joinConditions(columns.map(() => condition)),
    samples: columns.join(),
  };
}

const listNotes = (notes: string[], className?: string) =>
  notes.map((note) => (
    <li key={note} className={className}>
      {note}
    </li>
  ));

/** One figure or table: its finding, chart, caption and notes, its link and its exports. */
export const FigureCard = memo(({ figure, table, isFoldable, children }: FigureCardProps) => {
  const {
    id,
    name,
    title,
    caption,
    chart,
    notes = [],
    reported = [],
    lacks,
    caveats,
    description,
    provenance,
  } = figure;
  const theirs = reported.map((note) => `◇ Reported by the paper: ${note}`);
  const remarks = [...notes, ...theirs, ...lacks, ...caveats, ...(description ? [description] : [])];
  const [ref, { width }] = useSize<HTMLDivElement>();
  const heading = keepEquationsWhole(title);
  const isOpen = useUnfolded((unfolded) => !isFoldable || Boolean(unfolded[id]));
  const onPick = (mark: Mark) =>
    navigate(mark.samples ? viewSamples(mark) : { figure: id, mark: JSON.stringify(mark) });

  async function save(format: string): Promise<void> {
    const drawing = chart?.kind === "table" ? tableSvg(chart) : ref.current?.querySelector("svg");
    if (!chart || !drawing) return;
    const file = `thermoscope-${id}.${format.toLowerCase()}`;
    // The byte-order mark tells spreadsheets that ρ is UTF-8.
    if (format === "CSV")
      return download(file, new Blob(["\uFEFF", chartCsv(chart, provenance, remarks)], { type: "text/csv" }));
    const svg = standaloneSvg(drawing, title, [`${name}. ${caption}`, ...remarks, `${LEGEND} ${provenance}`]);
    download(file, format === "SVG" ? new Blob([svg], { type: "image/svg+xml" }) : await toPng(svg));
  }
  const saving = useMutation({ mutationFn: save, networkMode: "always" });

  return (
    <figure className="figure">
      <figcaption>
        <p>{name}</p>
        <h2 className="computed">
          {isFoldable ? (
            <button type="button" aria-expanded={isOpen} onClick={() => useUnfolded.setState({ [id]: !isOpen })}>
              {heading}
            </button>
          ) : (
            heading
          )}
        </h2>
      </figcaption>
      {/* Folded, it keeps its width, so that its chart is drawn and can be printed. */}
      <div className={isOpen ? "body" : "body folded"}>
        {children}
        <div ref={ref} className="computed" data-undrawn={(chart && !width) || undefined}>
          {chart?.kind === "table" && <DataTable table={chart} title={name} controls={table} onPick={onPick} />}
          {chart?.kind === "bars" && width > 0 && <BarChart {...{ chart, width, title, onPick }} />}
          {chart?.kind === "lines" && width > 0 && <LineChart {...{ chart, width, title, onPick }} />}
          {chart?.kind === "paths" && width > 0 && <PathChart {...{ chart, width, title, onPick }} />}
        </div>
        <p className="caption computed">{caption}</p>
        <div className="notes computed">
          <ul>
            {listNotes(lacks, "lacks")}
            {figure.wantsPeople && (
              <li className="lacks">
                No person has ranked these prompts, so here and below, the only values for people are the paper’s.{" "}
                <a href={linkTo("rate")}>Rate some yourself</a>, and they appear.
              </li>
            )}
          </ul>
          <div className="exports">
            <FigureLink to={id}>Link to this</FigureLink>
            {chart &&
              ["SVG", "PNG", "CSV"].map((format) => (
                <button
                  key={format}
                  type="button"
                  className="link"
                  disabled={!width}
                  aria-label={`Save as ${format}`}
                  onClick={() => saving.mutate(format)}
                >
                  {format}
                </button>
              ))}
          </div>
          {notes.length + theirs.length > 0 && (
            <details>
              <summary>Notes</summary>
              <ul>
                {listNotes(notes)}
                {listNotes(theirs, "reported")}
              </ul>
            </details>
          )}
        </div>
        {saving.error && <Notice inline title="This could not be saved" detail={errorMessage(saving.error)} />}
      </div>
    </figure>
  );
});
