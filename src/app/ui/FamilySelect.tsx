import type { Prompt } from "../../trace/trace.ts";

interface FamilySelectProps {
  prompts: Prompt[];
  /** Empty for all. */
  value: string;
  onChange: (family: string) => void;
}

export function FamilySelect({ prompts, value, onChange }: FamilySelectProps) {
  const families = [...new Set([...prompts.map((prompt) => prompt.family ?? ""), value])].filter(Boolean).sort();
  if (families.length === 0) return null;
  return (
    <select aria-label="Prompt family" value={value} onChange={(event) => onChange(event.target.value)}>
      <option value="">All families</option>
      {families.map((name) => (
        <option key={name} value={name}>
          {name}
        </option>
      ))}
    </select>
  );
}
