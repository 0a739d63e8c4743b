// A whole talk by the two keys of a clicker. In the list of offers, Back moves a mark up and Forward takes the marked
// offer. In a run they step one token, and a step past either end returns to the list.
import { useState } from "react";
import { offerWay } from "../live/Faults.tsx";
import type { Fault } from "../live/model/faults.ts";
import { isAtEnd, isAtStart, isBusy } from "../live/state/state.ts";
import { live, useLive } from "../live/use-live.ts";
import { type Offer, useOffers } from "../live/use-offers.ts";

/** What a key does now. */
export interface Move {
  /** As the screen says it. */
  meaning: string;
  /** Whether holding the key repeats it. A held key must not run on into the next prompt. */
  repeats?: boolean;
  make(): void;
}

export function useTalk() {
  // Opening a run replaces the draft, which must not reorder the offers in mid-talk.
  const [draft] = useState(live.store.getState().draft);
  const lists = useOffers(draft, true);
  const run = useLive((state) => state.run);
  const fault = useLive((state) => state.fault);
  const busy = useLive(isBusy);
  const atStart = useLive(isAtStart);
  const atEnd = useLive(isAtEnd);
  const woundBack = useLive((state) => state.shown !== undefined);
  const [choosing, setChoosing] = useState(false);
  const [mark, setMark] = useState<string>();
  /** The offer that is on stage. */
  const [taken, setTaken] = useState<string>();
  const [seenFault, setSeenFault] = useState<Fault>();

  // Choosing a model takes a mouse. The ways stand above the lists, which in a ring is after them.
  const ways = fault?.ways.filter((way) => way !== "models").map((way) => offerWay(way, fault)) ?? [];
  const ring = [...lists.flatMap((list) => list.offers), ...ways];
  const marked = ring.find(({ id }) => id === mark) ?? ring[0];

  // After a fault of the model, the mark goes to something that will not fail in the same way.
  if (fault !== seenFault) {
    setSeenFault(fault);
    const safe = ring.find(({ id }) => id === "wasm") ?? ring.find(({ kind }) => kind === "recording");
    if (fault?.retry && safe) setMark(safe.id);
  }

  function take(offer: Offer): void {
    if (offer.kind === "more") setMark(offer.id);
    else setChoosing(false);
    if (offer.kind !== "more" && offer.kind !== "way") {
      live.closeRun();
      setTaken(offer.id);
      setMark(ring[ring.indexOf(offer) + 1]?.id);
    }
    offer.take();
  }

  function toggleChoosing(): void {
    live.pause();
    setChoosing(!choosing);
  }

  function chooseAgain(): void {
    live.pause();
    setChoosing(true);
    setMark(taken);
  }

  const staged = choosing ? undefined : run;
  function listMoves(): { back: Move; forward?: Move } {
    if (!staged && busy) return { back: { meaning: "cancel", make: chooseAgain } };
    if (!staged) {
      return {
        back: { meaning: "move the frame up", make: () => setMark(ring.at(ring.indexOf(marked) - 1)?.id) },
        forward: { meaning: marked.kind === "more" ? "show more" : "choose what is framed", make: () => take(marked) },
      };
    }
    const blocked = fault && !woundBack;
    return {
      back: atStart
        ? { meaning: "back to the prompts", make: chooseAgain }
        : { meaning: "previous token", repeats: true, make: () => live.step(-1) },
      forward:
        blocked || atEnd
          ? { meaning: blocked ? "choose how to go on" : "on to the next prompt", make: toggleChoosing }
          : { meaning: "next token", repeats: true, make: () => live.step(1) },
    };
  }

  return { staged, lists, marked: staged || busy ? undefined : marked.id, take, toggleChoosing, ...listMoves() };
}
