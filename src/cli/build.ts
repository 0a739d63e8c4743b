import { buildSite, noteSiteSize } from "../site/build-site.ts";

export async function build(folders: string[], { out, model = [] }: { out: string; model?: string[] }) {
  await buildSite(out, folders, model);
  const note = noteSiteSize(out);
  if (note) console.error(note);
  console.log(out);
}
