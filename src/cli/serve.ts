import type { AddressInfo } from "node:net";
import { builtApp } from "../server/app-build.ts";
import { startServer } from "../server/server.ts";
import { siteStudies, studyIndex } from "../server/site-studies.ts";

export async function serve(folders: string[], { port }: { port: number }): Promise<void> {
  const studies = siteStudies(folders);
  await studyIndex(studies);
  const server = await startServer(await builtApp(), studies, port);
  console.error("Thermoscope is running. Open this address; Ctrl+C stops it.");
  console.log(`http://localhost:${(server.address() as AddressInfo).port}/`);
}
