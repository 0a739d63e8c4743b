import { type ReactNode, useRef } from "react";

interface FileButtonProps {
  accept?: string;
  pick?: "files" | "folder";
  onFiles(files: File[]): void;
  children: ReactNode;
}

export function FileButton({ accept, pick, onFiles, children }: FileButtonProps) {
  const input = useRef<HTMLInputElement>(null);
  return (
    <>
      <button type="button" onClick={() => input.current?.click()}>
        {children}
      </button>
      <input
        ref={input}
        type="file"
        hidden
        accept={accept}
        multiple={pick === "files"}
        {...(pick === "folder" && { webkitdirectory: "" })}
        onChange={({ target }) => {
          const files = [...(target.files ?? [])];
          // Cleared, so that the same file can be chosen again once it is mended.
          target.value = "";
          if (files.length) onFiles(files);
        }}
      />
    </>
  );
}
