import "./drilldown.css";
import { type ReactNode, useEffect, useLayoutEffect, useRef, useState } from "react";
import type { FigureBuilder } from "../../figures/builder.ts";
import type { Need } from "../../figures/figures.ts";
import { fixed, seriesName } from "../../figures/format.ts";
import { type Mark, markSchema } from "../../figures/spec.ts";
import { findColumn, formatValue } from "../../metrics/columns.ts";
import { parseVariant } from "../../metrics/summary.ts";
import { plural, quantity } from "../../util/format.ts";
import { parseJson, validate } from "../../util/validate.ts";
import { navigate, useView } from "../navigation.ts";
import { Failure, Loading } from "../ui/Loading.tsx";
import { joinConditions, parseView, viewHash } from "../url.ts";
import { readPlace, restoreScroll } from "./place.ts";
import { type Supplies, useAnswer } from "./use-answer.ts";

const PAGE = 50;
const close = () => navigate({ mark: undefined });

function readMark(text: string): Mark | undefined {
  try {
    return validate(markSchema, parseJson(text));
  } catch {
    return undefined;
  }
}

function List({ mark, list }: { mark: Mark; list: NonNullable<ReturnType<FigureBuilder["drilldown"]>> }) {
  const { of: series, against } = mark;
  const { study, studyName, variant, temperatures, labels, legend, where, conditions, rows: items } = list;
  const [limit, setLimit] = useState(() => Math.max(PAGE, readPlace()?.listed ?? 0));
  useEffect(() => restoreScroll(document.querySelector(".behind")), []);

  const feature = "value" in series ? series.value : "flag" in series ? series.flag : undefined;
  const column = findColumn(feature, temperatures);
  const blank = parseView("#/explore");
  const lens = {
    ...parseVariant(("value" in series && series.variant) || variant),
    feature,
    conditions: joinConditions(conditions),
    // A re-tempered value opens with the slider where it was measured.
    t: column?.temperature,
    shade: column?.metric?.family ?? blank.shade,
    alpha: column?.metric?.alpha ?? blank.alpha,
  };
  const cells = (values: number[], format = quantity) =>
    labels.map((label, i) => <td key={label}>{format(values[i])}</td>);

  return (
    <>
      <p className="source">{[studyName, feature].filter(Boolean).join(" · ")}</p>
      <h2 id="behind-title">
        {seriesName(series, temperatures)}
        {where && ` at ${where}`}
        {against && `, against ${seriesName(against)}`}
      </h2>
      <p>
        {column?.meaning} {plural(items.length, mark.pair ? "held-out prompt" : "prompt")}
        {mark.rho !== undefined && ` with ρ ≈ ${fixed(mark.rho, 1)}`},{" "}
        {against ? "worst disagreement" : "furthest from the mean"} first. Each opens in Explore, in the same scope.{" "}
        {legend}
      </p>
      <ol>
        {items.slice(0, limit).map(({ prompt, text, values, ranks, rho, trace }) => (
          <li key={prompt}>
            <a href={viewHash({ ...blank, ...lens, study, prompt, trace })} dir="auto">
              {text}
            </a>
            <table>
              <tbody>
                <tr>
                  <th scope="row">T</th>
                  {labels.map((label) => (
                    <td key={label}>{label}</td>
                  ))}
                  {rho !== undefined && (
                    <td rowSpan={3} className="rho">
                      ρ {fixed(rho, 2)}
                    </td>
                  )}
                </tr>
                <tr className="values">
                  <th scope="row">{"panel" in series ? "first rank" : "value"}</th>
                  {cells(values, (value) => formatValue(column, value))}
                </tr>
                {ranks && (
                  <tr>
                    <th scope="row">{"panel" in series ? "second rank" : "rank"}</th>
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

const UNKNOWN = <h2 id="behind-title">This link names no mark that Thermoscope knows.</h2>;

interface DrilldownProps {
  supplies: Supplies;
  /** Those of the figure that the mark is in. */
  needs?: Need[];
}

function Prompts({ supplies, needs = [], mark }: DrilldownProps & { mark: Mark }) {
  const { answer, isStale, error } = useAnswer(supplies, {
    key: [mark],
    needs: "variant" in mark.of ? [...needs, "variants"] : needs,
    isWanted: true,
    ask: (builder, request) => builder.drilldown(mark, request),
  });
  if (error) return <Failure inline title="The prompts cannot be listed." error={error} />;
  if (answer === undefined || isStale) return <Loading what="the prompts" />;
  return answer ? <List mark={mark} list={answer} /> : UNKNOWN;
}

function Drawer({ children }: { children: ReactNode }) {
  const dialog = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => dialog.current?.showModal(), []);
  return (
    // biome-ignore lint/a11y/useKeyWithClickEvents: a click on the backdrop closes it, as Escape does
    <dialog
      ref={dialog}
      className="behind"
      data-keeps-scroll="list"
      aria-labelledby="behind-title"
      onClose={close}
      onClick={(event) => event.target === dialog.current && dialog.current.close()}
    >
      <div>
        <button type="button" className="close" onClick={() => dialog.current?.close()}>
          Close
        </button>
        {children}
      </div>
    </dialog>
  );
}

/** The prompts behind the mark that the URL names, in a drawer. */
export function PromptDrilldown(props: DrilldownProps) {
  const text = useView((view) => view.mark);
  if (text === undefined) return null;
  const mark = readMark(text);
  return <Drawer>{mark ? <Prompts key={text} {...props} mark={mark} /> : UNKNOWN}</Drawer>;
}
