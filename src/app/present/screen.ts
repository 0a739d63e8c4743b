/** A browser that refuses full screen still presents, in its window. */
export const fillScreen = () => document.documentElement.requestFullscreen?.().catch(() => {});

export const keepInSight = (element: HTMLElement | null) => element?.scrollIntoView({ block: "nearest" });
