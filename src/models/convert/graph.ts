import { create, type MessageInitShape, toBinary } from "@bufbuild/protobuf";
import {
  type AttributeProtoSchema,
  AttributeProto_AttributeType as AttributeType,
  TensorProto_DataLocation as DataLocation,
  TensorProto_DataType as DataType,
  ModelProtoSchema,
  type NodeProtoSchema,
  type TensorProtoSchema,
  type ValueInfoProtoSchema,
} from "onnx-buf";
import type { StoredTensor } from "./weight-files.ts";

export const TYPES = { float: DataType.FLOAT, uint8: DataType.UINT8, int32: DataType.INT32, int64: DataType.INT64 };
type Type = keyof typeof TYPES;

/** A number is an integer attribute; a real one is written `{ float }`. */
type Attributes = Record<string, number | number[] | { float: number }>;

/** A size, or the name of one that varies. */
type Dims = (number | string)[];

const CONTRIB = "com.microsoft";

function attribute(name: string, value: Attributes[string]): MessageInitShape<typeof AttributeProtoSchema> {
  if (typeof value === "number") return { name, type: AttributeType.INT, i: BigInt(value) };
  if (Array.isArray(value)) return { name, type: AttributeType.INTS, ints: value.map(BigInt) };
  return { name, type: AttributeType.FLOAT, f: value.float };
}

function valueInfo(name: string, type: Type, dims: Dims): MessageInitShape<typeof ValueInfoProtoSchema> {
  const dim = dims.map((size) => ({
    value:
      typeof size === "string"
        ? { case: "dimParam" as const, value: size }
        : { case: "dimValue" as const, value: BigInt(size) },
  }));
  return { name, type: { value: { case: "tensorType", value: { elemType: TYPES[type], shape: { dim } } } } };
}

/** Builds an ONNX graph. Every method returns the name of the value that it adds. */
export class Graph {
  private readonly nodes: MessageInitShape<typeof NodeProtoSchema>[] = [];
  private readonly constants = new Map<string, MessageInitShape<typeof TensorProtoSchema>>();
  private readonly added = new Map<string, string>();
  private readonly publicNames = new Map<string, string>();
  private readonly inputs = new Map<string, MessageInitShape<typeof ValueInfoProtoSchema>>();
  private readonly outputs: MessageInitShape<typeof ValueInfoProtoSchema>[] = [];

  input(name: string, type: Type, dims: Dims): string {
    this.inputs.set(name, valueInfo(name, type, dims));
    return name;
  }

  /** Gives `value` its public name, and returns it from the graph. */
  output(name: string, value: string, dims: Dims): void {
    this.publicNames.set(value, name);
    this.outputs.push(valueInfo(name, "float", dims));
  }

  /** An operator with several outputs. ONNX Runtime's own operators are written `ms.Name`. */
  ops(type: string, input: string[], outputs: number, attributes: Attributes = {}): string[] {
    const opType = type.replace("ms.", "");
    const name = `${opType}_${this.nodes.length}`;
    const output = Array.from({ length: outputs }, (_, i) => `${name}:${i}`);
    const domain = opType === type ? "" : CONTRIB;
    const list = Object.entries(attributes).map(([key, value]) => attribute(key, value));
    this.nodes.push({ name, opType, domain, input, output, attribute: list });
    return output;
  }

  /** An operator that has been added before is not added again. */
  op(type: string, input: string[], attributes?: Attributes): string {
    const key = JSON.stringify([type, input, attributes]);
    const value = this.added.get(key) ?? this.ops(type, input, 1, attributes)[0];
    this.added.set(key, value);
    return value;
  }

  reshape(value: string, dims: number[]): string {
    return this.op("Reshape", [value, this.int64(dims)]);
  }

  int64(value: number | number[]): string {
    const dims = Array.isArray(value) ? [BigInt(value.length)] : [];
    const int64Data = [value].flat().map(BigInt);
    return this.constant(`int64 ${JSON.stringify(value)}`, { dataType: TYPES.int64, dims, int64Data });
  }

  float(value: number): string {
    return this.constant(`float ${value}`, { dataType: TYPES.float, floatData: [value] });
  }

  uint8(value: number): string {
    return this.constant(`uint8 ${value}`, { dataType: TYPES.uint8, int32Data: [value] });
  }

  floats(name: string, dims: number[], values: Float32Array<ArrayBuffer>): string {
    return this.constant(name, {
      dataType: TYPES.float,
      dims: dims.map(BigInt),
      rawData: new Uint8Array(values.buffer),
    });
  }

  weight({ type, dims, file, offset, length }: StoredTensor): string {
    return this.constant(`${file}@${offset} [${dims}]`, {
      dataType: TYPES[type],
      dims: dims.map(BigInt),
      dataLocation: DataLocation.EXTERNAL,
      externalData: Object.entries({ location: file, offset, length }).map(([key, v]) => ({ key, value: `${v}` })),
    });
  }

  private constant(name: string, tensor: MessageInitShape<typeof TensorProtoSchema>): string {
    this.constants.set(name, { ...tensor, name });
    return name;
  }

  serialize(): Uint8Array {
    const initializer = [...this.constants.values()];
    const rename = (values: string[] = []) => values.map((value) => this.publicNames.get(value) ?? value);
    const node = this.nodes.map((node) => ({ ...node, input: rename(node.input), output: rename(node.output) }));
    const model = create(ModelProtoSchema, {
      irVersion: 10n,
      producerName: "thermoscope",
      opsetImport: [
        { domain: "", version: 21n },
        { domain: CONTRIB, version: 1n },
      ],
      graph: { name: "llama", node, initializer, input: [...this.inputs.values()], output: this.outputs },
    });
    return toBinary(ModelProtoSchema, model);
  }
}
