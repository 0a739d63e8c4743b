/** How far a long task has come, in bytes. */
export interface ByteProgress {
  stage: "download" | "convert" | "load";
  done: number;
  total: number;
}
