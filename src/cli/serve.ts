import type { AddressInfo } from "node:net";
import { startServer } from "../server/server.ts";
import { builtApp } from "../site/app-build.ts";
import { siteStudies, studyIndex } from "../site/site-studies.ts";

export async function serve(folders: string[], { port }: { port: number }): Promise<void> {
  const studies = siteStudies(folders);
  await studyIndex(studies);
  const server = await startServer(await builtApp(), studies, port);
  console.error("Thermoscope is running. Open this address; Ctrl+C stops it.");
  console.log(`http://localhost:${(server.address() as AddressInfo).port}/`);
}
