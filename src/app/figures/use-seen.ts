import { type RefCallback, useCallback, useState } from "react";

/** Whether an element is near the screen. */
export function useNear<E extends Element>(rootMargin = "800px"): [RefCallback<E>, boolean] {
  const [isNear, setNear] = useState(false);
  const ref = useCallback(
    (element: E | null) => {
      if (!element) return;
      const options = { root: element.closest(".figures"), rootMargin };
      const observer = new IntersectionObserver(
        (entries) => setNear(entries[entries.length - 1].isIntersecting),
        options,
      );
      observer.observe(element);
      return () => observer.disconnect();
    },
    [rootMargin],
  );
  return [ref, isNear];
}

/** Whether it ever has been. */
export function useSeen<E extends Element>(rootMargin?: string): [RefCallback<E>, boolean] {
  const [ref, isNear] = useNear<E>(rootMargin);
  const [isSeen, setSeen] = useState(false);
  if (isNear && !isSeen) setSeen(true);
  return [ref, isSeen];
}
