// Percentiles without a sort, which would take most of the features' time.

/** Under this many values, sorting them is quicker than dividing them again. */
const FEW = 6;

function sortFew(values: Float64Array, start: number, end: number): void {
  for (let i = start + 1; i < end; i++) {
    const value = values[i];
    let j = i;
    for (; j > start && values[j - 1] > value; j--) values[j] = values[j - 1];
    values[j] = value;
  }
}

/**
 * Moves those under `pivot`, or with `orEqual` those up to it, to the front, and gives their end. It has no branch on
 * the data, since a processor would guess every other one wrongly.
 */
function divide(values: Float64Array, start: number, end: number, pivot: number, orEqual: boolean): number {
  let front = start;
  for (let i = start; i < end; i++) {
    const value = values[i];
    values[i] = values[front];
    values[front] = value;
    front += orEqual ? +(value <= pivot) : +(value < pivot);
  }
  return front;
}

/** Reorders `values`, which hold no NaN, so that the `places` hold what they would after a sort. */
export function selectPlaces(values: Float64Array, places: number[], start = 0, end = values.length): void {
  while (end - start > FEW) {
    let isWanted = false;
    for (const place of places) isWanted ||= place >= start && place < end;
    if (!isWanted) return;
    const a = values[start];
    const b = values[(start + end) >> 1];
    const c = values[end - 1];
    const pivot = Math.max(Math.min(a, b), Math.min(Math.max(a, b), c));
    const middle = divide(values, start, end, pivot, false);
    if (middle > start) selectPlaces(values, places, start, middle);
    start = middle > start ? middle : divide(values, start, end, pivot, true);
  }
  sortFew(values, start, end);
}
