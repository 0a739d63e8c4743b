import { useEffect, useState } from "react";
import type { Picked } from "../../importers/browser-import.ts";

async function listDroppedFiles(entry: FileSystemEntry): Promise<Picked[]> {
  if (entry.isFile) {
    const file = await new Promise<File>((resolve, reject) => (entry as FileSystemFileEntry).file(resolve, reject));
    return [{ file, path: entry.fullPath.slice(1) }];
  }
  const reader = (entry as FileSystemDirectoryEntry).createReader();
  const entries: FileSystemEntry[] = [];
  // A folder hands out its entries a hundred at a time.
  for (let count = -1; count < entries.length; ) {
    count = entries.length;
    entries.push(...(await new Promise<FileSystemEntry[]>((resolve, reject) => reader.readEntries(resolve, reject))));
  }
  return (await Promise.all(entries.filter(({ name }) => !name.startsWith(".")).map(listDroppedFiles))).flat();
}

/** Takes files and folders that are dropped anywhere on the page, and says whether some are being held over it. */
export function useDrop(onDrop: (picked: Promise<Picked[]>) => void): boolean {
  const [over, setOver] = useState(false);
  useEffect(() => {
    const listening = new AbortController();
    const on = (type: "dragover" | "dragleave" | "drop", handle: (event: DragEvent) => void) =>
      addEventListener(
        type,
        (event) => {
          if (!event.dataTransfer?.types.includes("Files")) return;
          event.preventDefault();
          handle(event);
        },
        listening,
      );
    on("dragover", () => setOver(true));
    on("dragleave", ({ relatedTarget }) => relatedTarget || setOver(false));
    on("drop", ({ dataTransfer }) => {
      setOver(false);
      // The items are gone once this event is over.
      const parts = [...(dataTransfer?.items ?? [])].map((item) => {
        const [entry, file] = [item.webkitGetAsEntry(), item.getAsFile()];
        return entry?.isDirectory ? listDroppedFiles(entry) : file ? [{ file, path: file.name }] : [];
      });
      onDrop(Promise.all(parts).then((lists) => lists.flat()));
    });
    return () => listening.abort();
  }, [onDrop]);
  return over;
}
