// What is left of the tree once its folds are applied.
import { ancestorsOf, type Item, type Tree } from '../tree';

/** A card, or with children the frame around them. */
export interface Box {
  item: Item;
  parent?: Box;
  children: Box[];
  /** How many of its spans are folded away. */
  folded: number;
}

/** Layout takes about a second for each few hundred cards. */
const CARD_BUDGET = 80;

/** The groups that start open: those around the run's end, then whatever else fits whole. */
export function openAtFirst({ roots }: Tree): Set<Item> {
  const open = new Set<Item>();
  let cards = roots.length;
  const waiting = roots.toReversed();
  for (let last = roots.at(-1); last?.children.length; last = last.children.at(-1)) {
    open.add(last);
    cards += last.children.length;
  }
  for (const item of waiting) {
    const fits = item.span ? cards + item.children.length : cards + item.size;
    if (!open.has(item) && fits > CARD_BUDGET) continue;
    if (!open.has(item)) cards += item.children.length;
    open.add(item);
    waiting.push(...item.children.toReversed());
  }
  return open;
}

/** Every box, each before those inside it. A folded group still shows its pinned spans. */
export function visibleBoxes(tree: Tree, isOpen: (item: Item) => boolean, pinned: Set<string>) {
  const pinnedItems = [...pinned].flatMap((id) => tree.byId.get(id) ?? []);
  const boxes: Box[] = [];
  const add = (item: Item, parent: Box | undefined, folded = 0) => {
    const box: Box = { item, parent, children: [], folded };
    parent?.children.push(box);
    boxes.push(box);
    return box;
  };
  const pending = tree.roots.toReversed().map((item): [Item, Box?] => [item]);
  for (let next = pending.pop(); next; next = pending.pop()) {
    const [item, parent] = next;
    if (item.children.length === 0 || isOpen(item)) {
      const box = add(item, parent);
      for (const child of item.children.toReversed()) pending.push([child, box]);
      continue;
    }
    const kept = pinnedItems.filter((inner) => ancestorsOf(inner).includes(item));
    const box = add(item, parent, item.size - Number(Boolean(item.span)) - kept.length);
    for (const inner of kept.toSorted((a, b) => a.order - b.order)) add(inner, box);
  }
  return boxes;
}
