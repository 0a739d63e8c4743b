import { buildSite } from "../site/build-site.ts";

export async function build(folders: string[], { out, model = [] }: { out: string; model?: string[] }) {
  await buildSite(out, folders, model);
  console.log(out);
}
