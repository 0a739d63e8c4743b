import { type ReactNode, useState } from "react";
import { nameMembers } from "../../analysis/panels.ts";
import type { Study } from "../../study/reader.ts";
import { plural } from "../../util/format.ts";
import { navigate, useView } from "../navigation.ts";
import { useListings } from "../studies/study-catalogue.ts";
import { Choice } from "../ui/Choice.tsx";
import { FamilySelect } from "../ui/FamilySelect.tsx";

const HEAD_SIZES = [100, 50, 20, 10, 5];

export function Filters({ study, panels, children }: { study: Study; panels: string[]; children: ReactNode }) {
  const { scope, k, family, panel, compare, conditions, study: name } = useView();
  const { listings } = useListings();
  const others = listings.filter((listing) => listing.name !== name);
  // On a narrow screen they wait behind a button.
  const [isOpen, setOpen] = useState(false);
  const active = [scope === "full" || k, family, panel, compare, conditions].filter(Boolean).length;
  return (
    <>
      <button
        type="button"
        className={active ? "filters-toggle on" : "filters-toggle"}
        aria-expanded={isOpen}
        onClick={() => setOpen(!isOpen)}
      >
        Filters{active > 0 && ` (${active})`}
      </button>
      <div className="filters">
        <b>Filters</b>
        <FamilySelect
          prompts={study.manifest.prompts}
          value={family}
          onChange={(chosen) => navigate({ family: chosen })}
        />
        <select
          aria-label="Panel of raters"
          value={panel}
          onChange={(event) => navigate({ panel: event.target.value })}
        >
          <option value="">Judged by anyone</option>
          {panels.map((name) => (
            <option key={name} value={name}>
              Judged by {nameMembers(name)}
            </option>
          ))}
        </select>
        <Choice
          label="Scope"
          value={scope}
          options={[
            {
              value: "head",
              label: "Top tokens",
              title: "Measure within the head, the K likeliest tokens, as the paper does",
            },
            {
              value: "full",
              label: "Whole vocabulary",
              disabled: study.lacksTail(),
              title: study.lacksTail() ? "No tail was recorded" : undefined,
            },
          ]}
          onChange={(chosen) => navigate({ scope: chosen })}
        />
        <select
          aria-label="Head size"
          disabled={scope === "full"}
          value={k ?? ""}
          onChange={(event) => navigate({ k: Number(event.target.value) || undefined })}
        >
          <option value="">All recorded top tokens</option>
          {[...new Set([...HEAD_SIZES, k ?? HEAD_SIZES[0]])].map((cut) => (
            <option key={cut} value={cut}>
              Only the top {cut}
            </option>
          ))}
        </select>
        {others.length > 0 && (
          <select
            aria-label="Compare with another study"
            value={compare ?? ""}
            onChange={({ target }) =>
              navigate({ compare: target.value || undefined, figure: target.value ? "compare-features" : undefined })
            }
          >
            <option value="">Compare with…</option>
            {others.map((listing) => (
              <option key={listing.name} value={listing.name}>
                {listing.title}, {plural(listing.prompts, "prompt")}
              </option>
            ))}
          </select>
        )}
        {children}
      </div>
    </>
  );
}
