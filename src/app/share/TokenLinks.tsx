import type { ReactNode } from "react";
import { useView } from "../navigation.ts";
import { parseView, type View } from "../url.ts";
import { explainPrivateLink, makeAddress } from "./address.ts";
import { CopyField } from "./CopyField.tsx";

/** A link to a token of a study as it is being looked at, and a frame that shows it within another page. */
export function TokenLinks({ token, children }: { token: Partial<View>; children?: ReactNode }) {
  const { study: open, t, cut, alpha, scope, shade, k, show } = useView();
  const { study = open, prompt, trace, position } = token;
  const looks = { study, t, cut, alpha, scope, shade, k };
  const link = makeAddress({ ...parseView("#/explore"), ...token, ...looks, show });
  const source = makeAddress({ ...parseView("#/embed"), ...looks, prompt, trace, position });
  const frame = `<iframe src="${source.replaceAll("&", "&amp;")}" title="What temperature does to a token" width="720" height="480" style="max-width: 100%; border: 0" loading="lazy"></iframe>`;
  const caveat = explainPrivateLink(study);
  return (
    <section>
      <h2>Share this token</h2>
      <CopyField label="Link" text={link} />
      <CopyField label="Embed code" text={frame} />
      {caveat && <small role="note">{caveat}</small>}
      {children}
    </section>
  );
}
