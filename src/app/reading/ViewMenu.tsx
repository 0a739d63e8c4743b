import { memo, type ReactNode } from "react";
import type { Lens } from "../../metrics/inspection.ts";
import { ALPHAS, type MetricFamily, metricsAt } from "../../metrics/metrics.ts";
import { navigate, useView } from "../navigation.ts";
import { Choice } from "../ui/Choice.tsx";
import { IconLabel } from "../ui/Icon.tsx";
import { Menu } from "../ui/Menu.tsx";

interface ViewMenuProps {
  lens: Lens;
  hasTail: boolean;
  headSize: number;
  /** Stands here on a phone, where the legend has no room for it. */
  comparisons?: ReactNode;
}

function ViewChoices({ lens, hasTail, headSize }: ViewMenuProps) {
  const { show, shade, k } = useView();
  const whyHead = k ? "The heads are cut, so there is no tail." : "No tail was recorded.";
  return (
    <div className="settings">
      <span>Show</span>
      <Choice
        label="Show"
        value={show}
        options={[
          { value: "leak", label: "The leak" },
          { value: "pictures", label: "All pictures" },
          { value: "metrics", label: "All metrics" },
        ]}
        onChange={(show) => navigate({ show })}
      />
      <label htmlFor="view-shade">Shade by</label>
      <select
        id="view-shade"
        value={shade}
        onChange={({ target }) => navigate({ shade: target.value as MetricFamily })}
      >
        {metricsAt(lens.alpha).map(({ family, label }) => (
          <option key={family} value={family}>
            {label}
          </option>
        ))}
      </select>
      <span>Plausible set</span>
      <Choice
        label="Plausible set"
        value={lens.alpha}
        options={ALPHAS.map((value) => ({ value, label: `${value}%` }))}
        onChange={(alpha) => navigate({ alpha })}
      />
      <small>The fewest top tokens that hold this share, α, of the model’s belief.</small>
      <span>Scope</span>
      <Choice
        label="Scope"
        value={lens.scope}
        options={[
          { value: "full", label: "Whole vocabulary", disabled: !hasTail },
          { value: "head", label: `Head: top ${headSize}` },
        ]}
        onChange={(scope) => navigate({ scope, k: undefined })}
      />
      <small>
        {hasTail ? "The sampler draws from the whole vocabulary." : whyHead} The paper measures within the head, as if
        it were everything.
      </small>
    </div>
  );
}

/** How the texts and the token are measured and shown. */
export const ViewMenu = memo((props: ViewMenuProps) => (
  <Menu label="View" face={<IconLabel icon="view" label="View" />} buttonClass="quiet" className="tool view-menu">
    {() => (
      <>
        <ViewChoices {...props} />
        {props.comparisons}
      </>
    )}
  </Menu>
));
