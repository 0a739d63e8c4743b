import { type RefCallback, useCallback, useState } from "react";

/** Whether an element has come on screen, or the reader has been on the page long enough to print it. */
export function useSeen<E extends Element>(): [RefCallback<E>, boolean] {
  const [seen, setSeen] = useState(false);
  const ref = useCallback((element: E | null) => {
    if (!element) return;
    const observer = new IntersectionObserver(
      (entries) => entries.some((entry) => entry.isIntersecting) && setSeen(true),
      {
        root: element.closest(".figures"),
        rootMargin: "800px",
      },
    );
    observer.observe(element);
    const timer = setTimeout(() => setSeen(true), 3000);
    return () => {
      observer.disconnect();
      clearTimeout(timer);
    };
  }, []);
  return [ref, seen];
}
