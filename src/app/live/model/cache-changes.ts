import { create } from "zustand";

/** Goes up whenever the browser gains or loses a model's files. */
export const useCacheChanges = create(() => 0);

export const noteCacheChange = () => useCacheChanges.setState((changes) => changes + 1);
