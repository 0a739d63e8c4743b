import { open, stat } from "node:fs/promises";
import * as z from "zod/mini";
import { withErrorContext } from "../../util/errors.ts";
import { parseJson, validate } from "../../util/validate.ts";

/** The format's own limit on a header. */
const MAX_HEADER_BYTES = 100_000_000;
const BYTES_PER_VALUE: Record<string, number | undefined> = { F32: 4, F16: 2, BF16: 2 };

const entrySchema = z.object({ dtype: z.string(), shape: z.array(z.int()), data_offsets: z.tuple([z.int(), z.int()]) });

export interface TensorEntry {
  name: string;
  path: string;
  dtype: string;
  shape: number[];
  /** Where its values start in the file. */
  offset: number;
  bytes: number;
}

async function readRange(path: string, offset: number, length: number): Promise<ArrayBuffer> {
  const file = await open(path);
  try {
    const bytes = new Uint8Array(length);
    const { bytesRead } = await file.read(bytes, 0, length, offset);
    if (bytesRead < length) throw new Error("the file is cut short");
    return bytes.buffer;
  } finally {
    await file.close();
  }
}

/** The tensors that a safetensors file lists, each checked to lie inside it. */
export function listTensors(path: string): Promise<TensorEntry[]> {
  return withErrorContext(path, async () => {
    const { size } = await stat(path);
    const headerBytes = Number(new DataView(await readRange(path, 0, 8)).getBigUint64(0, true));
    if (headerBytes > MAX_HEADER_BYTES) throw new Error("not a safetensors file (a Git LFS pointer, perhaps)");
    const json = parseJson(new TextDecoder().decode(await readRange(path, 8, headerBytes)));
    const { __metadata__, ...entries } = validate(z.record(z.string(), z.unknown()), json);
    return Object.entries(validate(z.record(z.string(), entrySchema), entries)).map(([name, entry]) => {
      const [start, end] = entry.data_offsets.map((offset) => 8 + headerBytes + offset);
      if (end > size) throw new Error(`the file is cut short: ${name} ends at byte ${end} of ${size}`);
      return { name, path, dtype: entry.dtype, shape: entry.shape, offset: start, bytes: end - start };
    });
  });
}

function halfToFloat(bits: number): number {
  const exponent = (bits >> 10) & 31;
  const fraction = bits & 1023;
  if (exponent === 31) return Number.NaN;
  return (bits >> 15 ? -1 : 1) * (exponent ? (1024 + fraction) * 2 ** (exponent - 25) : fraction * 2 ** -24);
}

function widen(dtype: string, buffer: ArrayBuffer): Float32Array {
  if (dtype === "F32") return new Float32Array(buffer);
  const table =
    dtype === "F16"
      ? Float32Array.from({ length: 65536 }, (_, bits) => halfToFloat(bits))
      : new Float32Array(new Uint32Array(65536).map((_, bits) => bits << 16).buffer);
  const halves = new Uint16Array(buffer);
  const values = new Float32Array(halves.length);
  for (let i = 0; i < halves.length; i++) values[i] = table[halves[i]];
  return values;
}

/** `count` values of a tensor as floats, from the `start`th on. */
export async function readValues(tensor: TensorEntry, start: number, count: number): Promise<Float32Array> {
  const place = `${tensor.path}: ${tensor.name}`;
  const width = BYTES_PER_VALUE[tensor.dtype];
  if (!width) throw new Error(`${place} is ${tensor.dtype}; only F32, F16 and BF16 can be converted`);
  if ((start + count) * width > tensor.bytes) throw new Error(`${place} holds fewer values than its shape says`);
  const values = widen(tensor.dtype, await readRange(tensor.path, tensor.offset + start * width, count * width));
  for (let i = 0; i < count; i++) {
    if (!Number.isFinite(values[i])) throw new Error(`${place} holds a value that is not finite`);
  }
  return values;
}
