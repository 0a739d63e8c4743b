const PATHS = {
  left: "M10 3 5 8l5 5",
  right: "m6 3 5 5-5 5",
  up: "m3 10 5-5 5 5",
  down: "m3 6 5 5 5-5",
  play: "M5 3.2v9.6L12.6 8z",
  pause: "M5.5 3.5v9M10.5 3.5v9",
  forward: "M4 3.8v8.4L10 8zM12.5 3.5v9",
  back: "M12 3.8v8.4L6 8zM3.5 3.5v9",
  replay: "M3 8a5 5 0 1 0 1.6-3.7L3 5.8M3 2.8v3h3",
  close: "m4 4 8 8M12 4l-8 8",
  save: "M8 2.5v8M4.8 7.5 8 10.7l3.2-3.2M3.5 13.5h9",
  search: "M7 2.5a4.5 4.5 0 1 0 0 9 4.5 4.5 0 0 0 0-9m3.3 7.8 3.2 3.2",
  share: "M8 10V2.5M5.2 5 8 2.2 10.8 5M3.5 8.5v5h9v-5",
  view: "M2.5 5h11M2.5 11h11M6 3v4M10 9v4",
  theme: "M8 2a6 6 0 1 0 0 12A6 6 0 0 0 8 2v12M9.5 2.5v11M11 3v10M12.5 4.5v7",
};

export function Icon({ name }: { name: keyof typeof PATHS }) {
  return (
    <svg className="icon" viewBox="0 0 16 16" aria-hidden="true">
      <path d={PATHS[name]} />
    </svg>
  );
}

export const IconLabel = ({ icon, label }: { icon: keyof typeof PATHS; label: string }) => (
  <>
    <Icon name={icon} /> <span className="word">{label}</span>
  </>
);

interface IconButtonProps {
  icon: keyof typeof PATHS;
  label: string;
  keys?: string;
  /** It keeps the focus while it can do nothing. */
  off?: boolean;
  onClick(): void;
}

export function IconButton({ icon, label, keys, off, onClick }: IconButtonProps) {
  return (
    <button
      type="button"
      className="square"
      aria-label={label}
      title={keys ? `${label} (${keys})` : label}
      aria-disabled={off}
      onClick={() => off || onClick()}
    >
      <Icon name={icon} />
    </button>
  );
}
