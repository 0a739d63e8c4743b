import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { EXPORT_DTYPES, HUB_ID, type HubExport } from "../../models/card.ts";
import { modelName } from "../../trace/provenance.ts";
import { megabytes, plural, quantity } from "../../util/format.ts";
import { navigate, useView } from "../navigation.ts";
import { Failure } from "../ui/Loading.tsx";
import { exportChoice } from "./model/catalogue.ts";
import { clearKept, countKeptBytes, findUnlisted } from "./model/kept-files.ts";
import { estimateFit, type MenuEntry } from "./model/menu-entries.ts";
import { live, useLive } from "./use-live.ts";
import { usePlan } from "./use-plan.ts";

function Kept({ prefix, name }: { prefix: string; name: string }) {
  const { data: bytes } = useQuery({
    queryKey: ["models", "kept", prefix],
    queryFn: () => countKeptBytes(prefix),
    staleTime: 0,
  });
  if (!bytes) return null;
  return (
    <button type="button" aria-label={`Clear ${name} from this browser`} onClick={() => clearKept(prefix)}>
      Clear {megabytes(bytes)}
    </button>
  );
}

function Entry({ entry, fit: { fits, text } }: { entry: MenuEntry; fit: ReturnType<typeof estimateFit> }) {
  const chosen = useView((view) => view.model);
  const { kind, bytes, downloadBytes, prefix, choice, isBase } = entry;
  const facts = [
    kind === "published" && "from the Hub",
    bytes && `${kind === "prepared" ? "" : "about "}${megabytes(bytes)}`,
    downloadBytes && `made once from a download of ${megabytes(downloadBytes)}`,
  ];
  return (
    <li>
      <label>
        <input type="radio" name="model" checked={choice === chosen} onChange={() => navigate({ model: choice })} />
        <b>{modelName(entry)}</b>
        {isBase && <small>continues a text, and does not answer it</small>}
        <small>{facts.filter(Boolean).join(", ")}</small>
        <small className={fits === false ? "misfit" : undefined}>{text}</small>
      </label>
      {prefix && <Kept prefix={prefix} name={modelName(entry)} />}
    </li>
  );
}

/** A row for each model that is no longer offered and still takes up storage. */
function Unlisted({ menu }: { menu: MenuEntry[] }) {
  const listed = menu.map(({ prefix }) => prefix);
  const { data: models = [] } = useQuery({
    queryKey: ["models", "unlisted", listed],
    queryFn: () => findUnlisted(menu),
    staleTime: 0,
  });
  return models.map(({ prefix, name }) => (
    <li key={prefix}>
      <span className="unlisted">
        <b>{name}</b>
        <small>no longer listed, but kept in this browser</small>
      </span>
      <Kept prefix={prefix} name={name} />
    </li>
  ));
}

function HubForm() {
  const [wanted, setWanted] = useState<HubExport>({ repo: "", dtype: "q4" });
  const repo = wanted.repo.trim().replace(/^https:\/\/huggingface\.co\/|\/$/g, "");
  return (
    <form
      className="fields hub-form"
      onSubmit={(event) => {
        event.preventDefault();
        navigate({ model: exportChoice({ ...wanted, repo }) });
      }}
    >
      <input
        aria-label="Export on the Hub"
        placeholder="owner/name on the Hub"
        value={wanted.repo}
        onChange={({ target }) => setWanted({ ...wanted, repo: target.value })}
      />
      <select
        aria-label="Precision"
        value={wanted.dtype}
        onChange={({ target }) => setWanted({ ...wanted, dtype: target.value as HubExport["dtype"] })}
      >
        {EXPORT_DTYPES.map((dtype) => (
          <option key={dtype}>{dtype}</option>
        ))}
      </select>
      <button type="submit" disabled={!HUB_ID.test(repo)}>
        Use
      </button>
    </form>
  );
}

function Measure() {
  const { name, tokens = 0, tokensPerSecond } = useLive((state) => state.measured) ?? {};
  const measuring = useLive(({ status }) => status === "measuring");
  return (
    <p className="fields">
      <button type="button" onClick={live.measureDevice}>
        Measure this device
      </button>
      <span aria-live="polite">
        {measuring && "Writing three lanes…"}
        {tokensPerSecond !== undefined && (
          <>
            <b>{quantity(tokensPerSecond)} tokens/s</b>{" "}
            <small>
              over {plural(tokens, "token")} in three lanes: {name}
            </small>
          </>
        )}
      </span>
    </p>
  );
}

export function Models() {
  const { menu, error, device = "wasm", maxBufferSize } = usePlan();
  return (
    <>
      <h2>Model</h2>
      <Failure title="Could not load the list of models" error={error} />
      <ul className="models">
        {menu?.map((entry) => (
          <Entry
            key={`${entry.prefix} ${entry.model} ${entry.dtype}`}
            entry={entry}
            fit={estimateFit(entry, device, maxBufferSize)}
          />
        ))}
        {menu && <Unlisted menu={menu} />}
      </ul>
      <Measure />
      <HubForm />
      <p>
        <small>
          A transformers.js export is fetched from the Hub as it was published. It is unverified, since it has no known
          answers to check this device against. Four bits distort p by more than T = 0.8 does. The Llama 3.2 file itself
          has never been run with this app; it is under Meta’s licence.
        </small>
      </p>
    </>
  );
}
