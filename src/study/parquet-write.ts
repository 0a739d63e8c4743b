import { type ColumnSource, parquetWriteBuffer } from "hyparquet-writer";
import { FOOTER_KEY } from "./parquet-read.ts";
import type { Gzip } from "./store.ts";

export type Column<Row> = Pick<ColumnSource, "name" | "type" | "encoding"> & { value: (row: Row) => unknown };

/** Small files with no indexes, compressed with gzip, which every Parquet reader has. Undefined is written as null. */
export function writeParquet<Row>(
  gzip: Gzip,
  rows: Row[],
  columns: Column<Row>[],
  footer?: unknown,
  rowGroupSize = 1e6,
): Uint8Array {
  return new Uint8Array(
    parquetWriteBuffer({
      columnData: columns.map(({ value, ...column }) => ({
        ...column,
        data: rows.map((row) => value(row) ?? null),
        offsetIndex: false,
      })),
      codec: "GZIP",
      compressors: { GZIP: gzip },
      statistics: false,
      rowGroupSize,
      kvMetadata: footer === undefined ? undefined : [{ key: FOOTER_KEY, value: JSON.stringify(footer) }],
    }),
  );
}
