/** Resolves when the visitor first does anything. Until then nothing is fetched ahead, so a glance costs little. */
export const visitorIsActive = new Promise<void>((resolve) => {
  for (const type of ["pointermove", "pointerdown", "keydown"]) addEventListener(type, () => resolve(), { once: true });
});
