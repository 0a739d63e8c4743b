import type { LiveDevice } from "../../../models/runtime/live-session.ts";
import { errorMessage } from "../../../util/errors.ts";

/** A way on: the same again, the same on wasm, or the model menu. */
export type Way = "retry" | "wasm" | "models";

export interface Fault {
  title: string;
  detail?: string;
  ways: Way[];
  retry?: () => void;
}

/** A fault that is explained already. It has left the worker sound. */
export class Explained extends Error {
  constructor(readonly fault: Fault) {
    super(fault.title);
  }
}

/** A GPU buffer that could not be allocated fails only where it is used, "due to a previous error". */
const MEMORY =
  /memory|invalid buffer.*previous error|exceeds the max buffer size|bad_alloc|allocation failed|failed to allocate|can't create a session.*buffer|invalid (typed )?array (buffer )?length/i;

/** Names the cause of anything that loading or running a model threw, and the ways on. */
export function explain(error: unknown, device: LiveDevice | undefined): Fault {
  if (error instanceof Explained) return error.fault;
  const name = error instanceof Error ? error.name : "";
  const message = errorMessage(error).replace(/\.$/, "");
  const detail = `${message[0]?.toUpperCase() ?? ""}${message.slice(1)}.`;
  const elsewhere: Way[] = device === "webgpu" ? ["wasm"] : [];
  const fault = (title: string, ...ways: Way[]) => ({ title, detail, ways });

  if (name === "Refusal") return fault("This text cannot be used.");
  if (name === "DownloadError")
    return { ...fault("The model could not be fetched.", "retry", "models"), detail: `${message}.` };
  if (name === "DeviceLost") return fault("The GPU was lost.", "wasm", "retry");
  if (name === "WorkerCrashed") return fault("The model’s worker crashed.", "retry", ...elsewhere);
  if (MEMORY.test(message)) {
    return {
      ...fault("There is too little memory for this model.", "models", "retry", ...elsewhere),
      detail: `${detail} Choose a smaller one, or close other tabs.`,
    };
  }
  if (name === "WrongNumbers" || /logits are/.test(message))
    return fault("The model’s numbers are broken.", ...elsewhere, "models", "retry");
  return fault(`The model stopped${device ? ` on ${device}` : ""}.`, "retry", ...elsewhere, "models");
}
