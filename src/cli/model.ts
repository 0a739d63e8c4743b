import type { Dtype } from "../core/model-card.ts";
import { prepareModel } from "../model/prepare.ts";
import { withByteProgress } from "./support/progress.ts";

export async function model(name: string, { dtype }: { dtype?: Dtype }): Promise<void> {
  const { path } = await withByteProgress((report) => prepareModel(name, dtype, report));
  console.log(path);
}
