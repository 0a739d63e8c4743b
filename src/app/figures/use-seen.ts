import { type RefCallback, useCallback, useState } from "react";

/** Whether an element has come near the screen. */
export function useSeen<E extends Element>(rootMargin = "800px"): [RefCallback<E>, boolean] {
  const [seen, setSeen] = useState(false);
  const ref = useCallback(
    (element: E | null) => {
      if (!element) return;
      const observer = new IntersectionObserver(
        (entries) => entries.some((entry) => entry.isIntersecting) && setSeen(true),
        {
          root: element.closest(".figures"),
          rootMargin,
        },
      );
      observer.observe(element);
      return () => observer.disconnect();
    },
    [rootMargin],
  );
  return [ref, seen];
}
