import type { ComponentProps } from "react";
import { useView } from "../navigation.ts";
import { viewHash } from "../url.ts";
import { goTo } from "./place.ts";

/** A link to a figure, under the present filters. It leads there even if the address names that figure already. */
export function FigureLink({ to, ...link }: { to: string } & ComponentProps<"a">) {
  const href = useView((view) => viewHash({ ...view, figure: to, mark: undefined }));
  return <a {...link} href={href} onClick={() => goTo({ id: to, forced: true })} />;
}
