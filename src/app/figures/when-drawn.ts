/** Runs `action` once the article is drawn down to the end of `last`, or else in full. Gives a function that cancels it. */
export function whenDrawn(action: () => void, last?: Element): () => void {
  let frame = requestAnimationFrame(function check() {
    const undrawn = document.querySelector("article [aria-busy=true], article [data-undrawn]");
    if (undrawn && last?.compareDocumentPosition(undrawn) !== Node.DOCUMENT_POSITION_FOLLOWING)
      frame = requestAnimationFrame(check);
    else action();
  });
  return () => cancelAnimationFrame(frame);
}
