import { useState } from "react";
import { Bucket } from "../../../charts/Bucket.tsx";
import { linkTo } from "../../navigation.ts";
import { Slider } from "../Slider.tsx";
import { type Example, HEAT_TICKS, HEATS, locateExample, readExample } from "./example.ts";
import { describeLeak } from "./leak-sentences.ts";
import { Context, Finding, Section } from "./Section.tsx";

export function Leaking({ example }: { example: Example }) {
  const [t, setT] = useState(1.5);
  const reading = readExample(example, { temperature: t });
  return (
    <Section
      step={3}
      title="Heat leaks chance to the long shots"
      onward={{ href: linkTo("explore", { ...locateExample(example), t }), label: "Draw 1,000 times in Explore" }}
      figure={
        <>
          <Slider label="Flame" stops={HEATS} ticks={HEAT_TICKS} value={t} onChange={setT} />
          <Context example={example} />
          <Bucket reading={reading} />
          <Finding phrase={describeLeak(reading)} />
        </>
      }
    >
      <p>
        Line the tokens up, likeliest first, and stop once they hold {example.lens.alpha}% of <b className="p">p</b>.
        These are the ones that the model takes seriously: the <dfn>plausible set</dfn>. All the rest are the long
        shots, or the <dfn>tail</dfn>.
      </p>
      <p>
        Each long shot is unlikely, but a model knows many thousands of them, and heat raises their total. Their share
        of <b className="q">q</b> is the <b className="leak">leak</b>. The dashed lines show where the model itself
        would put the levels.
      </p>
    </Section>
  );
}
