import { isImported } from "../../study/listing.ts";
import { type View, viewHash } from "../url.ts";

const LOOPBACK = ["localhost", "127.0.0.1", "[::1]"];

/** A view's whole address on this site. */
export const makeAddress = (view: View) => new URL(viewHash(view), location.href).href;

/** Why a link to this site, and to the study if one is given, will not open for anyone else. */
export function explainPrivateLink(study?: string): string | undefined {
  if (study && isImported(study))
    return "This study was imported into this browser, so its links open nowhere else. Send a picture, or publish the study with “thermoscope build”.";
  if (LOOPBACK.includes(location.hostname))
    return "This address opens only on this computer. To send it to others, publish the site with “thermoscope build”.";
}
