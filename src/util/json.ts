// Reads parsed JSON field by field, where a schema would take longer than all else in an import.

export type Json = Record<string, unknown>;

export const isObject = (value: unknown): value is Json =>
  typeof value === "object" && value !== null && !Array.isArray(value);
export const asObject = (value: unknown): Json => (isObject(value) ? value : {});
export const asString = (value: unknown) => (typeof value === "string" ? value : undefined);
export const asNumber = (value: unknown) => (typeof value === "number" ? value : undefined);

/** Absent counts as empty. */
export function requireList(value: unknown, name: string): unknown[] {
  if (value === null || value === undefined || Array.isArray(value)) return value ?? [];
  throw new Error(`"${name}" must be a list`);
}
