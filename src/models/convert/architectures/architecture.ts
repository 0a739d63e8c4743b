/** The four products of a layer. */
export type Projection = "qkv" | "output" | "up" | "down";

/** What a checkpoint calls its modules, without `.weight` or `.bias`. A `#` stands for the layer's number. */
interface WeightNames extends Record<Projection, string[]> {
  embedding: string;
  /** A learned embedding of positions. Without one, positions are rotary. */
  positions?: string;
  attentionNorm: string;
  /** The query, key and value, or one module that holds all three. */
  qkv: string[];
  /** Norms of each head's query and key, which come before the rotation. */
  headNorms?: [query: string, key: string];
  mlpNorm: string;
  /** The gate and then the product that it opens, or only one module where the MLP has no gate. */
  up: string[];
  finalNorm: string;
  head: string;
}

/** A family of models, as a description of the one decoder that `decoder.ts` builds. */
export interface Architecture {
  /** As `config.json` has them, under `architectures` and `model_type`. */
  name: string;
  modelType: string;
  /** RMSNorm, or LayerNorm, which also centres its input and adds a bias. */
  norm: "rms" | "layer";
  activation: "silu" | "tanh GELU";
  /** The products that add a bias whatever the config says. */
  biases?: Projection[];
  weights: WeightNames;
  /** Some checkpoints start the names of their weights with this. */
  optionalPrefix?: string;
  /** Whether the layers' matrices are stored as [inputs, outputs]. */
  transposed?: boolean;
  /** How many of the head's inputs are too large to be multiplied in 8 bits. See `outliers.ts`. */
  headOutliers?: number;
  /**
   * The settings that transformers reads for this family, with its defaults; `undefined` is none. A setting that is not
   * listed here has no effect there, so it is not read.
   */
  settings: Record<string, unknown>;
  /** The keys under which its `config.json` has those settings, where they are not a Llama's. */
  keys?: Record<string, string>;
  /** Settings that the graphs compute rightly only at these values. */
  requires?: Record<string, unknown>;
}
