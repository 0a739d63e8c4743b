// The page's one controller, given the browser's model, storage and clock.
import { useStore } from "zustand";
import { parseLanes } from "../lanes.ts";
import { followLane, pageView, useView } from "../navigation.ts";
import { ModelHolder } from "./model/open-model.ts";
import { runStorage } from "./run-storage.ts";
import { createController } from "./state/controller.ts";
import type { LiveState } from "./state/state.ts";

export const live = createController({
  openModel: new ModelHolder().open,
  storage: runStorage,
  // Each tab has its own, and a fixed seed does not outlast the visit.
  settingsStorage: () => sessionStorage,
  clock: { now: () => performance.now(), sleep: (ms) => new Promise((resolve) => setTimeout(resolve, ms)) },
  // Wasm takes up to four cores, so with no more, drawing slows the model.
  redrawMs: navigator.hardwareConcurrency > 4 ? 60 : 300,
  chosen() {
    const view = pageView("live");
    return { choice: view.model, device: view.device, lanes: parseLanes(view.lanes), trace: view.trace };
  },
  followLane,
});

export const useLive = <T>(select: (state: LiveState) => T) => useStore(live.store, select);

useView.subscribe(live.noteChoice);
// A hidden tab may be discarded without another word.
addEventListener("visibilitychange", () => document.hidden && live.keepNow());
