import { useEffect, useMemo, useRef, useState } from "react";
import { drilldownRows } from "../../figures/drilldown.ts";
import { fixed, seriesName } from "../../figures/format.ts";
import type { NamedStudy } from "../../figures/multi-study.ts";
import { type FigureSpec, type Mark, markSchema } from "../../figures/spec.ts";
import { explainColumn, findColumn, formatValue } from "../../metrics/columns.ts";
import { parseVariant } from "../../metrics/summary.ts";
import { plural, quantity } from "../../util/format.ts";
import { parseJson, validate } from "../../util/validate.ts";
import { navigate, useView } from "../navigation.ts";
import { parseView, viewHash } from "../url.ts";

const PAGE = 50;
const close = () => navigate({ mark: undefined });

function readMark(text: string): Mark | undefined {
  try {
    return validate(markSchema, parseJson(text));
  } catch {
    return undefined;
  }
}

function List({ study: { name, manifest, analysis }, mark }: { study: NamedStudy; mark: Mark }) {
  const { of, against, temperature } = mark;
  const items = useMemo(() => drilldownRows(analysis, mark), [analysis, mark]);
  const texts = useMemo(() => new Map(manifest.prompts.map(({ id, text }) => [id, text])), [manifest]);
  const [limit, setLimit] = useState(PAGE);

  const feature = "value" in of ? of.value : "flag" in of ? of.flag : undefined;
  const column = findColumn(feature, analysis.temperatures);
  const blank = parseView("#/explore");
  const lens = {
    ...parseVariant(("value" in of && of.variant) || analysis.variant),
    feature,
    // A re-tempered value opens with the slider where it was measured.
    t: column?.temperature,
    shade: column?.metric?.family ?? blank.shade,
    alpha: column?.metric?.alpha ?? blank.alpha,
  };
  const cells = (values: number[], format = quantity) =>
    analysis.temperatures.map((t, i) => <td key={t}>{format(values[i])}</td>);

  return (
    <>
      <h2 id="behind-title">
        {seriesName(of)}
        {temperature !== undefined && ` at T = ${temperature}`}
        {mark.pair && ` at T = ${mark.pair.join(" and ")}`}
        {against && `, against ${seriesName(against)}`}
      </h2>
      <p>
        {explainColumn(column)} {plural(items.length, mark.pair ? "held-out prompt" : "prompt")}
        {mark.rho !== undefined && ` with ρ ≈ ${fixed(mark.rho, 1)}`},{" "}
        {against ? "worst disagreement" : "furthest from the mean"} first. Each opens in Explore, in the same scope.
      </p>
      <ol>
        {items.slice(0, limit).map(({ prompt, values, ranks, rho, trace }) => (
          <li key={prompt}>
            <a href={viewHash({ ...blank, ...lens, study: name, prompt, trace })} dir="auto">
              {texts.get(prompt) ?? prompt}
            </a>
            <table>
              <tbody>
                <tr>
                  <th scope="row">T</th>
                  {cells(analysis.temperatures)}
                  {rho !== undefined && (
                    <td rowSpan={3} className="rho">
                      ρ {fixed(rho, 2)}
                    </td>
                  )}
                </tr>
                <tr className="values">
                  <th scope="row">{"panel" in of ? "first rank" : "value"}</th>
                  {cells(values, (value) => formatValue(column, value))}
                </tr>
                {ranks && (
                  <tr>
                    <th scope="row">{"panel" in of ? "second rank" : "rank"}</th>
                    {cells(ranks)}
                  </tr>
                )}
              </tbody>
            </table>
          </li>
        ))}
      </ol>
      {items.length > limit && (
        <button type="button" onClick={() => setLimit(limit + 4 * PAGE)}>
          Show more
        </button>
      )}
    </>
  );
}

function Drawer({ study, mark }: { study?: NamedStudy; mark?: Mark }) {
  const dialog = useRef<HTMLDialogElement>(null);
  useEffect(() => dialog.current?.showModal(), []);
  return (
    // biome-ignore lint/a11y/useKeyWithClickEvents: a click on the backdrop closes it, as Escape does
    <dialog
      ref={dialog}
      className="behind"
      aria-labelledby="behind-title"
      onClose={close}
      onClick={(event) => event.target === dialog.current && dialog.current.close()}
    >
      <div>
        <button type="button" className="close" onClick={() => dialog.current?.close()}>
          Close
        </button>
        {study && mark ? (
          <List key={JSON.stringify(mark)} study={study} mark={mark} />
        ) : (
          <h2 id="behind-title">This link names no mark that Thermoscope knows.</h2>
        )}
      </div>
    </dialog>
  );
}

/**
 * The prompts behind the mark that the URL names, in a drawer. With `figures` it answers for the marks of those, which
 * name their study; without, for the open study's own.
 */
export function PromptDrilldown({ studies, figures }: { studies: NamedStudy[]; figures?: FigureSpec[] }) {
  const text = useView((view) => view.mark);
  const figure = useView((view) => view.figure);
  const mark = useMemo(() => readMark(text ?? ""), [text]);
  const isOwn = figures
    ? mark?.study !== undefined && figures.some(({ id }) => id === figure)
    : mark?.study === undefined;
  if (text === undefined || !isOwn) return null;
  return <Drawer study={figures ? studies.find(({ name }) => name === mark?.study) : studies[0]} mark={mark} />;
}
