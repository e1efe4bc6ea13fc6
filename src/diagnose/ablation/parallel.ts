/** Starts items in order. After a failure it starts no more, but lets those under way end. */
export async function inParallel<Item>(
  items: Item[],
  limit: number | undefined,
  work: (item: Item) => Promise<void>,
): Promise<void> {
  const waiting = items.values();
  const failures: unknown[] = [];
  const worker = async () => {
    for (const item of waiting) {
      if (failures.length > 0) return;
      await work(item).catch((error: unknown) => failures.push(error));
    }
  };
  await Promise.all(Array.from({ length: limit ?? 1 }, worker));
  if (failures.length > 0) throw failures[0];
}
