import type { AddressInfo } from "node:net";
import { BUNDLED_STUDY, builtApp } from "../server/app-build.ts";
import { startServer } from "../server/server.ts";
import { openStudy } from "../server/study-folder.ts";

export async function serve(folder: string | undefined, { port }: { port: number }): Promise<void> {
  const study = folder ?? BUNDLED_STUDY;
  await openStudy(study);
  const server = await startServer(await builtApp(), study, port);
  console.error("Thermoscope is running. Open this address; Ctrl+C stops it.");
  console.log(`http://localhost:${(server.address() as AddressInfo).port}/`);
}
