import { memo, useLayoutEffect } from "react";
import { paintTexts, type TextScale } from "./paint-texts.ts";
import { useSize } from "./use-size.ts";

interface TextCanvasProps extends TextScale {
  rows: Uint8Array[];
  label: string;
}

/** One row of colours for each text. It fills its place in the layout, in the screen's own pixels. */
export const TextCanvas = memo(({ rows, longest, top, label }: TextCanvasProps) => {
  const [ref, size] = useSize<HTMLCanvasElement>();
  const [width, height] = [size.width, size.height].map((length) => Math.round(length * devicePixelRatio));
  useLayoutEffect(() => {
    if (width === 0 || height === 0) return;
    const image = new ImageData(paintTexts(rows, { longest, top }, width, height), width, height);
    ref.current?.getContext("2d")?.putImageData(image, 0, 0);
  }, [ref, rows, longest, top, width, height]);
  return <canvas ref={ref} width={width} height={height} role="img" aria-label={label} />;
});
