// Keeps the chosen token of a text framed and in sight. All here measure from a ResizeObserver, which answers after the
// frame's own layout, so none forces another.

function watchSize(element: Element, onSize: (size: DOMRectReadOnly) => void): () => void {
  const observer = new ResizeObserver(([{ contentRect }]) => onSize(contentRect));
  observer.observe(element);
  return () => observer.disconnect();
}

/** Calls `onWidth` in the next frame, and again whenever the element's width changes. */
export function watchWidth(element: Element, onWidth: () => void): () => void {
  let lastWidth = 0;
  return watchSize(element, ({ width }) => {
    if (width !== lastWidth) onWidth();
    lastWidth = width;
  });
}

/** A frame for each line that `ink` takes. */
function drawFrames(layer: HTMLElement, ink: Element): void {
  const origin = layer.getBoundingClientRect();
  const boxes = [...ink.getClientRects()].filter(({ width }) => width > 0);
  const frames = boxes.map(({ x, y, width, height }) => {
    const frame = document.createElement("i");
    frame.style.cssText = `left: ${x - origin.x}px; top: ${y - origin.y}px; width: ${width}px; height: ${height}px`;
    return frame;
  });
  layer.replaceChildren(...frames);
}

/**
 * Frames a token on a layer above the text, until the function that it returns is called. An outline on the token itself
 * would have the browser lay out and paint the whole text again.
 */
export function keepFramed(layer: HTMLElement, token: Element): () => void {
  const draw = () => token.ariaCurrent && drawFrames(layer, token.children[0]);
  token.ariaCurrent = "true";
  const stop = watchSize(token.parentElement as Element, () => {
    draw();
    // A font that arrives moves the words, but may leave the text's size as it is.
    if (document.fonts.status === "loading") document.fonts.ready.then(draw);
  });
  return () => {
    stop();
    token.ariaCurrent = null;
    layer.replaceChildren();
  };
}

/** Room above and below a token that is scrolled to. The text fades out at the foot of its box. */
const CLEARANCE = { above: 10, below: 28 };

/** Scrolls only the box. `scrollIntoView` would also move the page, even one that holds this in a frame. */
function reveal(box: HTMLElement, token: Element): void {
  const [own, room] = [token, box].map((element) => element.getBoundingClientRect());
  const toTop = own.top - CLEARANCE.above - room.top;
  const toBottom = own.bottom + CLEARANCE.below - room.bottom;
  box.scrollTop += Math.min(toTop, Math.max(0, toBottom));
}

/** Reveals a token in the next frame, and again whenever another width moves the lines. */
export const keepRevealed = (box: HTMLElement, token: Element) => watchWidth(box, () => reveal(box, token));

/** Scrolls to the newest token in the next frame, and again whenever the box changes size, as on filling the screen. */
export const keepAtEnd = (box: HTMLElement) => watchSize(box, () => box.scrollTo({ top: box.scrollHeight }));
