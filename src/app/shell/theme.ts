import { create } from "zustand";
import { persist } from "zustand/middleware";

/** Without a choice, the page follows the system. */
const useTheme = create<{ chosen?: "light" | "dark" }>()(persist(() => ({}), { name: "thermoscope-theme" }));

function apply(): void {
  document.documentElement.dataset.theme = useTheme.getState().chosen ?? "";
}
apply();
useTheme.subscribe(apply);

export function toggleTheme(): void {
  const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  const next = (useTheme.getState().chosen ?? system) === "dark" ? "light" : "dark";
  useTheme.setState({ chosen: next === system ? undefined : next });
}
