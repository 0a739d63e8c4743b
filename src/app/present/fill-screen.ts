/** A browser that refuses full screen still presents, in its window. */
export const fillScreen = () => document.documentElement.requestFullscreen?.().catch(() => {});
