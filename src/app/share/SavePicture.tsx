import { useMutation, useQuery } from "@tanstack/react-query";
import { useId, useState } from "react";
import { toPng } from "../../charts/export.ts";
import { errorMessage } from "../../util/errors.ts";
import { useWhatIf } from "../inspector/use-what-if.ts";
import { useView } from "../navigation.ts";
import { Choice } from "../ui/Choice.tsx";
import { download } from "../ui/download.ts";
import { Notice } from "../ui/Notice.tsx";
import { type ChartName, makeChartSlide, makePassageSlide, type SharedToken } from "./slides.tsx";

type Picture = ChartName | "passage";

const PICTURES: { value: Picture; label: string }[] = [
  { value: "leak", label: "Leak" },
  { value: "passage", label: "Text" },
  { value: "candidates", label: "Candidates" },
  { value: "cumulative", label: "Cumulative" },
];

/** Shows a picture as its file will be, and saves it. */
export default function SavePicture({ token: latest }: { token: SharedToken }) {
  // A run that is being written moves on, and the picture stays as it was when the menu opened.
  const [token] = useState(latest);
  const { trace, position, lens } = token;
  const { reading } = useWhatIf(trace, position, lens, useView());
  const hasCharts = !reading.kernel.unknownQ;
  const [picture, setPicture] = useState<Picture>(hasCharts ? "leak" : "passage");

  const slide = useQuery({
    queryKey: ["slide", useId(), picture],
    async queryFn() {
      // React cannot draw the chart while it is still drawing this menu.
      await new Promise(requestAnimationFrame);
      return picture === "passage" ? makePassageSlide(token) : makeChartSlide(picture, token, reading);
    },
    gcTime: 0,
  });
  const saving = useMutation({
    async mutationFn({ svg, format }: { svg: string; format: string }) {
      const name = `thermoscope-${picture}-${trace.id}-${position + 1}.${format.toLowerCase()}`;
      download(name, format === "SVG" ? new Blob([svg], { type: "image/svg+xml" }) : await toPng(svg));
    },
    networkMode: "always",
  });
  const svg = slide.data;
  const error = slide.error ?? saving.error;

  return (
    <section>
      <h2>Save a slide</h2>
      <Choice
        label="Picture"
        value={picture}
        options={PICTURES.map((option) => ({ ...option, disabled: !hasCharts && option.value !== "passage" }))}
        onChange={setPicture}
      />
      <div className="slide-preview">
        {svg && <img alt="The slide, as it will be saved" src={`data:image/svg+xml,${encodeURIComponent(svg)}`} />}
      </div>
      <p className="fields">
        {["PNG", "SVG"].map((format) => (
          <button key={format} type="button" disabled={!svg} onClick={() => svg && saving.mutate({ svg, format })}>
            Save as {format}
          </button>
        ))}
      </p>
      {error && <Notice inline title="The picture could not be made." detail={errorMessage(error)} />}
    </section>
  );
}
