import { parquetMetadata, parquetRead } from "hyparquet";
import { gunzip } from "#platform";

/** The key under which a file's footer holds what is not a column. */
export const FOOTER_KEY = "thermoscope";

/** Deflate cannot expand further, so a page that claims to is damaged. */
const MOST_EXPANSION = 1040;

function gunzipPage(input: Uint8Array, length: number): Uint8Array {
  if (length > MOST_EXPANSION * input.length) throw new Error("a page is damaged");
  return gunzip(input, length);
}

/** The columns of one of a study's files but the `omitted`, and its footer's JSON. The reader has checked its hash. */
export async function readParquet<Row>(bytes: Uint8Array, omitted: string[] = []) {
  const file = new Uint8Array(bytes).buffer;
  const metadata = parquetMetadata(file);
  const names = metadata.schema.flatMap(({ name }, i) => (i > 0 && !omitted.includes(name) ? name : []));
  const chunks: Record<string, ArrayLike<unknown>[]> = {};
  await parquetRead({
    file,
    metadata,
    columns: names,
    compressors: { GZIP: gunzipPage },
    utf8: false,
    onChunk({ columnName, columnData, rowStart }) {
      chunks[columnName] ??= [];
      chunks[columnName][rowStart] = columnData;
    },
  });
  const rows = Number(metadata.num_rows);
  const columns = names.map((name) => {
    const parts = Object.values(chunks[name] ?? []);
    const column = parts.length === 1 ? parts[0] : parts.flatMap((part) => Array.from(part));
    if (column.length !== rows) throw new Error(`the column ${name} is damaged`);
    return [name, column];
  });
  const footer = metadata.key_value_metadata?.find(({ key }) => key === FOOTER_KEY)?.value;
  return {
    rows,
    columns: Object.fromEntries(columns) as { [Name in keyof Row]: ArrayLike<Row[Name]> },
    footer: footer && (JSON.parse(footer) as unknown),
  };
}
