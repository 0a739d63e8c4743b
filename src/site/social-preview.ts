const PREVIEW_TAG = /^\s*<meta\s+(property="og:|name="twitter:)[^>]*>\n/gm;
const PREVIEW_IMAGE = /((?:og|twitter):image"\s+content=")([^"]*)/g;

/**
 * Fits the page's social preview to a site. It shows the bundled article, so a site of other studies has none. Most
 * services need the whole address of its picture, which is known only with the site's `url`.
 */
export function fitPreview(html: string, isBundled: boolean, url?: URL): string {
  if (!isBundled) return html.replace(PREVIEW_TAG, "");
  if (!url) return html;
  const folder = url.origin + url.pathname.replace(/(\/|\/index\.html)?$/, "/");
  return html.replace(PREVIEW_IMAGE, (_, tag, path) => tag + new URL(path, folder));
}
