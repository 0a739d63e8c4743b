import { range } from "d3";
import { useState } from "react";
import { linkTo } from "../../navigation.ts";
import { Slider } from "../Slider.tsx";
import { type Example, HEAT_TICKS, HEATS, locateExample, OPENING_TOKENS } from "./example.ts";
import { ScoreTable } from "./ScoreTable.tsx";
import { Context, Finding, Section } from "./Section.tsx";
import { describeBelief, describeDividing } from "./score-rows.ts";

export function Scores({ example: first }: { example: Example }) {
  const [position, setPosition] = useState(first.position);
  const example = { ...first, position };
  const stops = range(1, Math.min(OPENING_TOKENS, first.trace.steps.length) + 1);
  return (
    <Section
      step={1}
      title="The model scores every next word"
      onward={{ href: linkTo("explore", locateExample(example)), label: "See this token in Explore" }}
      figure={
        <>
          {stops.length > 1 && (
            <Slider
              label="Token"
              stops={stops}
              ticks={[]}
              isHeat={false}
              value={position + 1}
              onChange={(place) => setPosition(place - 1)}
            />
          )}
          <Context example={example} />
          <ScoreTable example={example} />
          <Finding phrase={describeBelief(example)} />
        </>
      }
    >
      <p>
        A language model writes one <dfn>token</dfn> at a time: a word, or a piece of one. Before each, it gives every
        token that it knows a score, called a <dfn>logit</dfn>. Only the gaps between scores matter, so the best is
        shown as 0.
      </p>
      <p>
        <dfn>Softmax</dfn> turns the scores into chances: raise e to each, and divide by the sum. The result is what the
        model believes comes next, <b className="p">p</b>.
      </p>
      <p className="aside">
        The sign ␣ is a space.
        {first.lens.scope === "head" &&
          " This study recorded only the likeliest tokens, so every sum and share below is over those."}
      </p>
    </Section>
  );
}

export function Dividing({ example }: { example: Example }) {
  const [t, setT] = useState(0.5);
  return (
    <Section
      step={2}
      title="Temperature divides the scores"
      onward={{ href: linkTo("explore", { ...locateExample(example), t }), label: "Try it on any token in Explore" }}
      figure={
        <>
          <Slider label="Divide by" stops={HEATS} ticks={HEAT_TICKS} value={t} onChange={setT} />
          <Context example={example} />
          <ScoreTable example={example} temperature={t} />
          <Finding phrase={describeDividing(example, t)} />
        </>
      }
    >
      <p>
        The next token is <dfn>drawn</dfn> by chance, as in a lottery. But first every logit is divided by one number,
        the temperature T. Softmax then gives the odds that are really used, <b className="q">q</b>.
      </p>
      <p>
        That is all that temperature is. Under 1 it widens the gaps, and the favourite takes more. Over 1 it narrows
        them, and the odds even out. It never changes the order, and the model never sees it.
      </p>
    </Section>
  );
}
