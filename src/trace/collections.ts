/** The first index below `length` that passes a test which all later ones pass too, or `length`. */
export function firstWhere(length: number, passes: (index: number) => boolean): number {
  let [low, high] = [0, length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (passes(middle)) high = middle;
    else low = middle + 1;
  }
  return low;
}

/** The first index in a rising list whose value is at least `wanted`, or else the list's length. */
export const lowerBound = (rising: readonly number[], wanted: number) =>
  firstWhere(rising.length, (index) => (rising[index] ?? 0) >= wanted);

/** Makes each value once. Give it a `WeakMap` when the results should not outlive their keys. */
export function memoized<Key, Value>(
  make: (key: Key) => Value,
  made: {
    has(key: Key): boolean;
    get(key: Key): unknown;
    set(key: Key, value: unknown): void;
  } = new Map(),
): (key: Key) => Value {
  return (key) => {
    let value = made.get(key) as Value;
    if (value === undefined && !made.has(key)) made.set(key, (value = make(key)));
    return value;
  };
}
