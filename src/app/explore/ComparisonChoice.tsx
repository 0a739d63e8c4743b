import { useView } from "../navigation.ts";
import { Choice } from "../ui/Choice.tsx";
import { type Comparison, findComparison, listComparisons } from "./comparisons.ts";
import type { Column, Recording } from "./recordings.ts";

const LABELS: Record<Comparison, string> = { temperatures: "Temperatures", samplers: "Samplers", samples: "Samples" };

interface ComparisonChoiceProps {
  recordings: Recording[];
  columns: Column[];
  onChoose(recordings: Recording[]): void;
}

/** Sets the columns side by side in another way, around the chosen trace or else the last. */
export function ComparisonChoice({ recordings, columns, onChoose }: ComparisonChoiceProps) {
  const selected = useView((view) => view.trace);
  const kept = columns.find(({ trace }) => trace.id === selected) ?? columns[columns.length - 1];
  const comparisons = listComparisons(recordings, kept);
  if (comparisons.size < 2) return null;
  return (
    <Choice
      label="Compare"
      prefix="Compare"
      value={findComparison(columns)}
      options={[...comparisons.keys()].map((value) => ({ value, label: LABELS[value] }))}
      onChange={(value) => onChoose(comparisons.get(value) ?? [])}
    />
  );
}
