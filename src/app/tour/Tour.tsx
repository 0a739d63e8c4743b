import "./tour.css";
import { useQuery } from "@tanstack/react-query";
import { useEffect, useMemo, useRef } from "react";
import { openingPrompt } from "../../study/manifest.ts";
import type { Study } from "../../study/reader.ts";
import { pickPlainest } from "../explore/recordings.ts";
import { TemperatureSlider } from "../inspector/TemperatureSlider.tsx";
import { linkTo, navigate, useView } from "../navigation.ts";
import { tracesQuery } from "../queries.ts";
import { useKeys } from "../reading/use-token-keys.ts";
import { useVocabulary } from "../studies/prefetch.ts";
import { WithStudy } from "../studies/WithStudy.tsx";
import { Failure, Loaded } from "../ui/Loading.tsx";
import { buildScene, type Scene } from "./scene.ts";
import { STOPS } from "./stops.tsx";

const stopAt = (step = 1) => Math.min(step, STOPS.length) - 1;

function Stops({ scene }: { scene: Scene }) {
  const index = useView((view) => stopAt(view.step));
  const { title, start, task, recorded, Words, Picture } = STOPS[index];
  const go = (to: number) => to >= 0 && to < STOPS.length && navigate({ step: to + 1, t: undefined });
  const top = useRef<HTMLElement>(null);
  useKeys({ PageDown: () => go(index + 1), PageUp: () => go(index - 1) });
  // biome-ignore lint/correctness/useExhaustiveDependencies: each stop is read from its top
  useEffect(() => void top.current?.scrollTo(0, 0), [index]);
  const isLast = index === STOPS.length - 1;
  return (
    <article className="tour" ref={top}>
      <div className="words">
        <nav aria-label="Steps of the tour">
          {STOPS.map((stop, i) => (
            <a
              key={stop.title}
              href={linkTo("tour", { step: i + 1 })}
              title={stop.title}
              aria-current={i === index ? "step" : undefined}
            >
              {i + 1}
            </a>
          ))}
          <a className="skip" href={linkTo("explore")}>
            Skip the tour
          </a>
        </nav>
        <h1 aria-live="polite">{title}</h1>
        <Words {...scene} />
      </div>
      <div className="picture">
        <Picture {...scene} />
      </div>
      <TemperatureSlider
        value={scene.reading.temperature}
        recorded={start}
        note={task}
        label={
          recorded && (
            <>
              Written at T = <b>{scene.nearest.temperature}</b>
            </>
          )
        }
        onChange={(t) => navigate({ t }, "slide")}
      />
      <p className="onward">
        <button type="button" aria-disabled={index === 0} onClick={() => go(index - 1)}>
          Back
        </button>
        {isLast ? (
          <>
            <a className="button primary" href={linkTo("explore")}>
              Explore the tokens
            </a>
            <a className="button" href={linkTo("live")}>
              Try it live
            </a>
          </>
        ) : (
          <button type="button" className="primary" onClick={() => go(index + 1)}>
            Next
          </button>
        )}
      </p>
    </article>
  );
}

function OnStudy({ study }: { study: Study }) {
  const prompt = openingPrompt(study.manifest);
  const query = useQuery(tracesQuery(study, prompt));
  const { vocabulary, error } = useVocabulary(study, prompt);
  const temperature = useView((view) => view.t ?? STOPS[stopAt(view.step)].start);
  const sceneAt = useMemo(
    () => query.data && buildScene(prompt, pickPlainest(query.data), vocabulary),
    [prompt, query.data, vocabulary],
  );
  const scene = useMemo(() => sceneAt?.(temperature), [sceneAt, temperature]);
  return (
    <>
      <Failure inline title="The candidates’ names could not be loaded." error={error} />
      <Loaded query={query} what="the tour’s token">
        {() => scene && <Stops scene={scene} />}
      </Loaded>
    </>
  );
}

/** Seven stops on one real token of the study on screen. */
export default function Tour() {
  return <WithStudy>{(study) => <OnStudy study={study} />}</WithStudy>;
}
