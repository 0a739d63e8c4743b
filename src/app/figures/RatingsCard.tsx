import type { BuiltFigure } from "../../figures/built-figure.ts";
import { chosenFeature } from "../../figures/context.ts";
import { CONTROL_IDS, findColumn } from "../../metrics/columns.ts";
import { FEATURE_IDS } from "../../metrics/features.ts";
import { navigate, useView } from "../navigation.ts";
import { FigureCard } from "./FigureCard.tsx";

const OPTIONS = [...FEATURE_IDS, ...CONTROL_IDS].map((id) => (
  <option key={id} value={id}>
    {findColumn(id)?.name} ({id})
  </option>
));

/** The table of ratings, with the choice of its first feature. */
export function RatingsCard({ figure }: { figure: BuiltFigure }) {
  const chosen = useView(chosenFeature);
  if (!figure.chart) return <FigureCard figure={figure} />;
  return (
    <FigureCard figure={figure}>
      <div className="fields table-tools">
        <select
          aria-label="Feature in the first row"
          value={chosen}
          onChange={({ target }) => navigate({ feature: target.value })}
        >
          {OPTIONS}
        </select>
      </div>
    </FigureCard>
  );
}
