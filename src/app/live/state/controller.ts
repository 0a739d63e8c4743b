// Live's state, and every action that changes it. Views read the one and call the others.
import { createJSONStorage, persist } from "zustand/middleware";
import { createStore, type StoreApi } from "zustand/vanilla";
import type { Environment } from "./environment.ts";
import { createKeeper } from "./keeper.ts";
import { createModelTrials } from "./measure.ts";
import { createPlayer } from "./player.ts";
import { addWarning, INITIAL_STATE, type LiveState, type LiveStore, type Settings } from "./state.ts";
import { createTasks } from "./tasks.ts";
import { createWriter } from "./writer.ts";

export function createController(environment: Environment) {
  const store = createStore<LiveState>()(
    persist(() => INITIAL_STATE, {
      name: "thermoscope-live",
      storage: createJSONStorage(environment.settingsStorage),
      partialize: ({ seed, maxNewTokens, framing }) => ({ seed, maxNewTokens, framing }),
    }),
  );
  const keeper = createKeeper(store, environment);
  const tasks = createTasks(store, keeper, environment);
  const writer = createWriter(store, tasks, environment);
  const setState: LiveStore["setState"] = store.setState;
  return {
    store: store as Omit<StoreApi<LiveState>, "setState">,
    ...createPlayer(store, tasks, writer, keeper, environment),
    ...createModelTrials(store, tasks, environment),
    submit: writer.submit,
    generate: writer.generate,
    branch: writer.branch,
    deleteBranch: writer.deleteBranch,
    stop: () => tasks.halt(),
    noteChoice: tasks.noteChoice,
    keepNow: tasks.keepNow,
    listRuns: keeper.list,
    deleteRun: keeper.remove,
    exportRun: keeper.exportRun,
    exportSaved: keeper.exportSaved,
    configure: (settings: Partial<Settings>) => setState(settings),
    turn: writer.turn,
    warn: (warning: string) => setState(addWarning(warning)),
    dismissWarning: (warning: string) =>
      setState(({ warnings }) => ({ warnings: warnings.filter((other) => other !== warning) })),
    dismissRunWarning: () => setState({ runWarning: undefined }),
    dismissFault: () => setState({ fault: undefined }),
  };
}
