/** Runs `action` once the article is drawn down to the end of `last`, or else in full. Gives a function that cancels it. */
export function whenDrawn(action: () => void, last?: Element): () => void {
  // Reading every trace of an earlier study takes long, and only printing waits for that.
  const selector = `article :is([aria-busy=true], [data-undrawn]${last ? "" : ", [data-unprintable]"})`;
  let frame = requestAnimationFrame(function check() {
    const undrawn = document.querySelector(selector);
    if (undrawn && last?.compareDocumentPosition(undrawn) !== Node.DOCUMENT_POSITION_FOLLOWING)
      frame = requestAnimationFrame(check);
    else action();
  });
  return () => cancelAnimationFrame(frame);
}
