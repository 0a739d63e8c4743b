import { buildSite, noteSiteSize } from "../site/build-site.ts";
import { quote } from "../util/errors.ts";

export async function build(
  folders: string[],
  { out, model = [], url }: { out: string; model?: string[]; url?: string },
) {
  if (url !== undefined && !(/^https?:\/\//.test(url) && URL.canParse(url)))
    throw new Error(`--url needs a whole address, such as https://example.org/thermoscope/, and not ${quote(url)}`);
  await buildSite(out, folders, model, url ? new URL(url) : undefined);
  if (url && folders.length > 0) console.error("--url was not used, since a site of your own studies has no preview.");
  const note = noteSiteSize(out);
  if (note) console.error(note);
  console.log(out);
}
