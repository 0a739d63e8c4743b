import { zipSync } from "fflate";
import { useState } from "react";
import type { Picked } from "../../importers/browser-import.ts";
import { isImported, type Listing } from "../../study/listing.ts";
import { Study } from "../../study/reader.ts";
import { namedStudySource } from "../../study/stores/browser.ts";
import { errorMessage } from "../../util/errors.ts";
import { plural } from "../../util/format.ts";
import { chooseStudy, useView } from "../navigation.ts";
import { DeleteButton } from "../ui/DeleteButton.tsx";
import { download } from "../ui/download.ts";
import { FileButton } from "../ui/FileButton.tsx";
import { IconButton } from "../ui/Icon.tsx";
import { Failure } from "../ui/Loading.tsx";
import { Notice } from "../ui/Notice.tsx";
import { AboutStudy } from "./AboutStudy.tsx";
import { removeImported, useListings } from "./study-catalogue.ts";

async function saveZip(name: string): Promise<void> {
  const files: Record<string, Uint8Array> = {};
  for await (const [path, bytes] of (await Study.open(namedStudySource(name))).files()) files[path] = bytes;
  download("thermoscope-study.zip", new Blob([zipSync({ study: files }, { level: 0 })], { type: "application/zip" }));
}

function describeSize({ prompts, temperatures }: Listing): string {
  const many = `${temperatures.length} temperatures from ${temperatures[0]} to ${temperatures.at(-1)}`;
  const where = temperatures.length > 4 ? many : `T = ${temperatures.join(", ")}`;
  return plural(prompts, "prompt") + (temperatures.length ? ` at ${where}` : "");
}

export default function StudyList({ close, onFiles }: { close(): void; onFiles(picked: Picked[]): void }) {
  const { listings, error } = useListings();
  const open = useView((view) => view.study);
  const [fault, setFault] = useState<{ title: string; detail: string }>();
  function attempt(job: Promise<void>, title: string): void {
    setFault(undefined);
    job.catch((cause) => setFault({ title, detail: errorMessage(cause) }));
  }
  const save = (name: string) => attempt(saveZip(name), "The study could not be downloaded.");
  const remove = (name: string) => attempt(removeImported(name), "The study could not be deleted.");
  function pick(files: File[]): void {
    close();
    onFiles(files.map((file) => ({ file, path: file.webkitRelativePath || file.name })));
  }
  return (
    <>
      <h2>Studies</h2>
      <ul className="choices">
        {listings.map((listing) => (
          <li key={listing.name}>
            <button
              type="button"
              className={listing.name === open ? "on" : undefined}
              aria-current={listing.name === open || undefined}
              onClick={() => {
                close();
                chooseStudy(listing.name);
              }}
            >
              <span dir="auto">{listing.title}</span>
              <small>
                {describeSize(listing)}
                {isImported(listing.name) && " · in this browser"}
              </small>
            </button>
            {isImported(listing.name) && (
              <>
                <IconButton icon="save" label={`Download ${listing.title}`} onClick={() => save(listing.name)} />
                <DeleteButton name={listing.title} onDelete={() => remove(listing.name)} />
              </>
            )}
          </li>
        ))}
      </ul>
      {fault && <Notice inline {...fault} />}
      <Failure inline title="Some studies could not be listed." error={error} />
      <h2>Open your own</h2>
      <p>
        A study or its zip, trace JSONL, replies saved from a service such as OpenAI, Gemini, vLLM or Ollama, or
        rankings and ratings for the open study. You can also drop them on the page. Nothing is uploaded.
      </p>
      <p className="fields">
        <FileButton pick="files" onFiles={pick}>
          Choose files
        </FileButton>
        <FileButton pick="folder" onFiles={pick}>
          Choose a folder
        </FileButton>
      </p>
      <AboutStudy />
    </>
  );
}
