import type { ReactNode } from "react";

export interface NoticeProps {
  title: string;
  detail?: string;
  /** A line within a view that still works, not a page in its place. */
  inline?: boolean;
  /** The way on. */
  children?: ReactNode;
}

export function Notice({ title, detail, inline, children }: NoticeProps) {
  return (
    <div className={inline ? "notice inline" : "notice whole"} role="alert">
      <strong>{title}</strong>
      {detail && <p>{detail}</p>}
      {children && <div className="ways-on">{children}</div>}
    </div>
  );
}
