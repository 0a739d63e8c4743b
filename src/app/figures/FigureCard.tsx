import { useMutation } from "@tanstack/react-query";
import { memo, type ReactNode } from "react";
import { BarChart } from "../../charts/BarChart.tsx";
import { standaloneSvg, tableSvg, toPng } from "../../charts/export.ts";
import { LineChart } from "../../charts/LineChart.tsx";
import { useSize } from "../../charts/use-size.ts";
import type { BuiltFigure } from "../../figures/builder.ts";
import { chartCsv } from "../../figures/chart-csv.ts";
import type { Mark } from "../../figures/spec.ts";
import { errorMessage } from "../../util/errors.ts";
import { linkTo, navigate, useView } from "../navigation.ts";
import { download } from "../ui/download.ts";
import { Notice } from "../ui/Notice.tsx";
import { viewHash } from "../url.ts";
import { DataTable, type TableControls } from "./DataTable.tsx";

const LEGEND =
  "Diamonds and italics are as reported by the paper (arXiv 2606.01451, CC BY 4.0). All else is computed by Thermoscope from:";

function Link({ id }: { id: string }) {
  return <a href={useView((view) => viewHash({ ...view, figure: id, mark: undefined }))}>Link to this</a>;
}

interface FigureCardProps {
  figure: BuiltFigure;
  table?: TableControls;
  /** Controls, between the caption and the chart. */
  children?: ReactNode;
}

const listNotes = (notes: string[], className?: string) =>
  notes.map((note) => (
    <li key={note} className={className}>
      {note}
    </li>
  ));

/** One figure or table: its caption, chart and notes, its link and its exports. */
export const FigureCard = memo(({ figure, table, children }: FigureCardProps) => {
  const { id, title, caption, chart, notes = [], reported = [], lacks, description, provenance } = figure;
  const theirs = reported.map((note) => `◇ Reported by the paper: ${note}`);
  const remarks = [...notes, ...theirs, ...lacks, ...(description ? [description] : [])];
  const [ref, { width }] = useSize<HTMLDivElement>();
  const onPick = (mark: Mark) => navigate({ figure: id, mark: JSON.stringify(mark) });

  async function save(format: string): Promise<void> {
    const drawing = chart?.kind === "table" ? tableSvg(chart) : ref.current?.querySelector("svg");
    if (!chart || !drawing) return;
    const name = `thermoscope-${id}.${format.toLowerCase()}`;
    // The byte-order mark tells spreadsheets that ρ is UTF-8.
    if (format === "CSV")
      return download(name, new Blob(["\uFEFF", chartCsv(chart, provenance, remarks)], { type: "text/csv" }));
    const svg = standaloneSvg(drawing, title, [caption, ...remarks, `${LEGEND} ${provenance}`]);
    download(name, format === "SVG" ? new Blob([svg], { type: "image/svg+xml" }) : await toPng(svg));
  }
  const saving = useMutation({ mutationFn: save, networkMode: "always" });

  return (
    <figure className="figure">
      <figcaption>
        <h2>{title}</h2>
        <p>{caption}</p>
      </figcaption>
      {children}
      <div ref={ref} data-undrawn={(chart && !width) || undefined}>
        {chart?.kind === "table" && <DataTable table={chart} title={title} controls={table} onPick={onPick} />}
        {chart?.kind === "bars" && width > 0 && <BarChart {...{ chart, width, title, onPick }} />}
        {chart?.kind === "lines" && width > 0 && <LineChart {...{ chart, width, title, onPick }} />}
      </div>
      <ul className="notes">
        {listNotes(notes)}
        {listNotes(theirs, "reported")}
        {listNotes(lacks, "lacks")}
        {figure.aboutRaters && description && <li className="lacks">This study: {description}</li>}
        {figure.wantsPeople && (
          <li className="lacks">
            No person has ranked these prompts, so panel human has only the paper’s values.{" "}
            <a href={linkTo("rate")}>Rate some yourself</a>, and they appear here.
          </li>
        )}
      </ul>
      <div className="exports">
        <Link id={id} />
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
      {saving.error && <Notice inline title="This could not be saved" detail={errorMessage(saving.error)} />}
    </figure>
  );
});
