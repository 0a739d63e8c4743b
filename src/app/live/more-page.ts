import { create } from "zustand";

export const MORE_MENU = "live-more";
export type MorePage = "Settings" | "Model" | "Runs" | "Offline";

/** The page that Live's More is turned to. With none it shows its list. */
export const useMorePage = create<{ page?: MorePage }>(() => ({}));
export const turnTo = (page?: MorePage) => useMorePage.setState({ page });

export function openMore(page: MorePage): void {
  document.getElementById(MORE_MENU)?.showPopover();
  turnTo(page);
}
