import { useMemo, useState } from "react";
import { Leak } from "../../../charts/Leak.tsx";
import { printLanes } from "../../lanes.ts";
import { linkTo } from "../../navigation.ts";
import { Slider } from "../Slider.tsx";
import { type Example, HEAT_TICKS, HEATS, listExampleCandidates } from "./example.ts";
import { countKeptTokens, cutAt, describeOrders, readBothOrders, TOP_P } from "./leak-sentences.ts";
import { Finding, Section } from "./Section.tsx";

const ORDERS = ["Cut, then divide by T", "Divide by T, then cut"];

export function Cutting({ example }: { example: Example }) {
  const [t, setT] = useState(1.5);
  const readings = useMemo(() => readBothOrders(example, t), [example, t]);
  const candidates = useMemo(() => listExampleCandidates(example), [example]);
  const lanes = printLanes([{ temperature: t }, cutAt(t, "after"), cutAt(t, "before")]);
  return (
    <Section
      step={5}
      title="Cut the tail, but mind the order"
      onward={{ href: linkTo("live", { lanes }), label: "Write with both orders in Live" }}
      figure={
        <>
          <Slider label="Heat" stops={HEATS} ticks={HEAT_TICKS} value={t} onChange={setT} />
          {readings.map((reading, i) => (
            <div key={ORDERS[i]} className="order">
              <h3>
                {ORDERS[i]} <small>keeps {countKeptTokens(reading)}</small>
              </h3>
              <Leak plain {...{ reading, candidates }} />
            </div>
          ))}
          <Finding phrase={describeOrders(...readings)} />
        </>
      }
    >
      <p>
        The usual cure is to throw the tail away before drawing. <dfn>Top-p</dfn> {TOP_P} keeps the likeliest tokens
        until they hold {100 * TOP_P}% of the chance, and cuts the rest.
      </p>
      <p>
        But {100 * TOP_P}% of which chance? By default llama.cpp cuts first, and so looks at <b className="p">p</b>.
        Transformers and vLLM divide first, and so look at <b className="q">q</b>. The same two settings can make two
        very different samplers.
      </p>
    </Section>
  );
}
