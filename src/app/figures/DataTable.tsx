import "./data-table.css";
import "./map.css";
import { groups } from "d3";
import type { CSSProperties } from "react";
import type { Cell, Mark, Table } from "../../figures/spec.ts";
import { explainColumn, findColumn } from "../../metrics/columns.ts";
import { restoreScroll } from "./place.ts";

/** A table with more rows than this scrolls in a box of its own. */
const MOST_ROWS = 16;

/** For a table that can be sorted and have a row chosen. */
export interface TableControls {
  sort?: { column: number; descending: boolean };
  onSort: (column: number) => void;
  chosen: string;
  onChoose: (id: string) => void;
}

interface DataTableProps {
  table: Table;
  title: string;
  controls?: TableControls;
  onPick: (mark: Mark) => void;
}

function RowName({ id, name }: { id: string; name?: string }) {
  if (!name) return id;
  return (
    <span className="named">
      {name} <small>{id}</small>
    </span>
  );
}

export function DataTable({ table: { columns, rows }, title, controls, onPick }: DataTableProps) {
  const isMap = rows.some((cells) => cells.some(({ shade }) => shade !== undefined));
  const columnClass = (i: number) =>
    [columns[i].reported && "reported", columns[i].group !== columns[i - 1]?.group && "first"]
      .filter(Boolean)
      .join(" ");
  const content = ({ text, aside, mark }: Cell) => (
    <>
      {mark ? (
        <button
          type="button"
          className="link"
          title={mark.samples ? "Read these texts" : "Show the prompts behind this"}
          onClick={() => onPick(mark)}
        >
          {text}
        </button>
      ) : (
        text
      )}
      {aside && <small> {aside}</small>}
    </>
  );
  return (
    <section
      ref={restoreScroll}
      data-keeps-scroll={title}
      className={isMap ? "table-box map" : rows.length > MOST_ROWS ? "table-box long" : "table-box"}
      aria-label={title}
      // biome-ignore lint/a11y/noNoninteractiveTabindex: a box that scrolls must take the focus
      tabIndex={0}
    >
      <table>
        <thead>
          <tr className="groups">
            {groups(columns, ({ group }) => group).map(([group, members]) => (
              <td
                key={group ?? ""}
                colSpan={members.length}
                className={members.every(({ reported }) => reported) ? "reported" : undefined}
              >
                {group && <span>{group}</span>}
              </td>
            ))}
          </tr>
          <tr>
            {columns.map(({ label, group, title: hint }, i) => (
              <th
                key={group + label}
                scope="col"
                title={hint}
                className={columnClass(i)}
                aria-sort={
                  controls?.sort?.column === i ? (controls.sort.descending ? "descending" : "ascending") : undefined
                }
              >
                {controls ? (
                  <button type="button" className="plain" onClick={() => controls.onSort(i)}>
                    {label}
                  </button>
                ) : (
                  label
                )}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map(([{ text: id, name }, ...cells]) => (
            <tr key={id} className={controls?.chosen === id ? "chosen" : undefined}>
              <th scope="row">
                {controls ? (
                  <button
                    type="button"
                    className="plain"
                    title={explainColumn(findColumn(id))}
                    aria-pressed={controls.chosen === id}
                    onClick={() => controls.onChoose(id)}
                  >
                    <RowName id={id} name={name} />
                  </button>
                ) : (
                  <RowName id={id} name={name} />
                )}
              </th>
              {cells.map((cell, i) => (
                <td
                  key={columns[i + 1].group + columns[i + 1].label}
                  className={cell.shade === undefined ? columnClass(i + 1) : "shaded"}
                  style={{ "--shade": cell.shade } as CSSProperties}
                >
                  {content(cell)}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </section>
  );
}
