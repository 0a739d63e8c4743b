import { memo } from "react";
import type { Lens } from "../../metrics/inspection.ts";
import { ALPHAS } from "../../metrics/metrics.ts";
import { navigate, useView } from "../navigation.ts";
import { Choice } from "../ui/Choice.tsx";
import type { View } from "../url.ts";

interface LensChoicesProps {
  lens: Lens;
  hasTail: boolean;
  headSize: number;
  panel: View["show"];
}

export const LensChoices = memo(({ lens, hasTail, headSize, panel }: LensChoicesProps) => (
  <div className="lens">
    <Choice
      label="α, the share of the model’s belief that the plausible set holds"
      prefix="Plausible set, α"
      value={lens.alpha}
      options={ALPHAS.map((value) => ({ value, label: `${value}%` }))}
      onChange={(alpha) => navigate({ alpha })}
    />
    <Choice
      label="Scope"
      prefix={hasTail ? undefined : useView.getState().k ? "Heads are cut" : "No tail was recorded"}
      value={lens.scope}
      options={[
        { value: "full", label: "Whole vocabulary", title: "What the sampler really drew from", disabled: !hasTail },
        {
          value: "head",
          label: `Head: top ${headSize}`,
          title: "Renormalised over the top tokens and the drawn one, as in the paper",
        },
      ]}
      onChange={(scope) => navigate({ scope, k: undefined })}
    />
    <Choice
      label="Show"
      value={panel}
      options={[
        { value: "pictures", label: "Pictures" },
        { value: "metrics", label: "All metrics" },
      ]}
      onChange={(show) => navigate({ show })}
    />
  </div>
));
