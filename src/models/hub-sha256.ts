/**
 * The SHA-256 that the Hub's own answer gives for a large file. The ETag of the host that it redirects to looks alike,
 * but is another hash.
 */
export function readHubSha256({ headers, redirected }: Response): string | undefined {
  const etag = headers.get("x-linked-etag") ?? (redirected ? null : headers.get("etag"));
  return /^(?:W\/)?"?([0-9a-f]{64})"?$/.exec(etag ?? "")?.[1];
}
