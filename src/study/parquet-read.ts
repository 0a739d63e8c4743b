import { gunzipSync } from "fflate";
import { parquetMetadata, parquetReadObjects } from "hyparquet";

/** The key under which a file's footer holds what is not a column. */
export const FOOTER_KEY = "thermoscope";

/** The rows of one of a study's files, and the JSON in its footer. The reader has checked the file's hash by now. */
export async function readParquet<Row, Footer = undefined>(
  bytes: Uint8Array,
): Promise<{ rows: Row[]; footer: Footer }> {
  const file = new Uint8Array(bytes).buffer;
  const metadata = parquetMetadata(file);
  const compressors = {
    GZIP: (input: Uint8Array, length: number) => gunzipSync(input, { out: new Uint8Array(length) }),
  };
  const rows = await parquetReadObjects({ file, metadata, compressors, utf8: false });
  const footer = metadata.key_value_metadata?.find(({ key }) => key === FOOTER_KEY)?.value;
  return { rows: rows as Row[], footer: footer && JSON.parse(footer) };
}
