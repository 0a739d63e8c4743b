import type { Dtype } from "../models/card.ts";
import { prepareModel } from "../models/node/prepare.ts";
import { withByteProgress } from "../util/node/progress-bar.ts";

export async function model(name: string, { dtype }: { dtype?: Dtype }): Promise<void> {
  const { path } = await withByteProgress((report) => prepareModel(name, dtype, report));
  console.log(path);
}
