// The spans as a tree that folds: agents hold their steps, and long stretches become groups.
import type { SpanSummary } from '../../src/editor/protocol';

export interface Item {
  id: string;
  /** Unset for a stretch of a long loop. */
  span?: SpanSummary;
  label: string;
  parent?: Item;
  children: Item[];
  /** The place of its first span in the run. */
  order: number;
  /** How many spans and model calls it holds, itself included. */
  size: number;
  calls: number;
}

export interface Tree {
  roots: Item[];
  byId: Map<string, Item>;
}

/** Deeper spans stand beside their parent, which also bounds every walk of the tree. */
const MAX_DEPTH = 8;
const MAX_SIBLINGS = 24;
const TURNS_PER_STRETCH = 10;

export function buildTree(spans: SpanSummary[], isShown: (id: string) => boolean): Tree {
  const tree: Tree = { roots: [], byId: new Map() };
  const holders = new Map<string | null, { item?: Item; depth: number }>();
  for (const [order, span] of spans.entries()) {
    const holder = holders.get(span.parentId) ?? { depth: 0 };
    holders.set(span.id, holder);
    if (!isShown(span.id)) continue;
    const { id, name: label, kind } = span;
    const own = { size: 1, calls: Number(kind === 'llm') };
    const item: Item = { id, span, label, parent: holder.item, children: [], order, ...own };
    (holder.item?.children ?? tree.roots).push(item);
    tree.byId.set(id, item);
    if (holder.depth < MAX_DEPTH) holders.set(id, { item, depth: holder.depth + 1 });
  }
  for (const { parent, size, calls } of [...tree.byId.values()].toReversed()) {
    if (parent) Object.assign(parent, { size: parent.size + size, calls: parent.calls + calls });
  }
  return tree;
}

/** Gathers long lists of siblings into stretches, and those into longer ones. */
export function withStretches({ roots, byId }: Tree): Tree {
  for (const item of [...byId.values()]) item.children = gather(item.children, byId);
  return { roots: gather(roots, byId), byId };
}

function gather(siblings: Item[], byId: Tree['byId']): Item[] {
  if (siblings.length <= MAX_SIBLINGS) return siblings;
  const inTurns = turnsOf(siblings);
  const noun = inTurns ? 'Turns' : 'Steps';
  const turns = inTurns ?? siblings.map((item) => [item]);
  let level = turns.map((items, index) => ({ items, first: index + 1, last: index + 1 }));
  do {
    level = chunks(level, TURNS_PER_STRETCH).map((parts) => {
      const [first, last] = [parts[0]?.first ?? 0, parts.at(-1)?.last ?? 0];
      const members = parts.flatMap(({ items }) => items);
      const isAlone = parts.length === 1;
      const items = isAlone ? members : [stretchOf(members, `${noun} ${first}–${last}`, byId)];
      return { items, first, last };
    });
  } while (level.length > TURNS_PER_STRETCH);
  return level.flatMap(({ items }) => items);
}

/** Each model call with the steps that follow it. Undefined when the list is not such a loop. */
function turnsOf(siblings: Item[]): Item[][] | undefined {
  const turns: Item[][] = [[]];
  let hasCall = false;
  for (const item of siblings) {
    if (item.calls > 0 && hasCall) turns.push([]);
    hasCall ||= item.calls > 0;
    turns.at(-1)?.push(item);
  }
  return turns.every((turn) => turn.length <= MAX_SIBLINGS) ? turns : undefined;
}

function stretchOf(children: Item[], label: string, byId: Tree['byId']): Item {
  const { order = 0, parent } = children[0] ?? {};
  const sum = (key: 'size' | 'calls') => children.reduce((total, child) => total + child[key], 0);
  const id = `${label} from ${order}`;
  const stretch = { id, label, parent, children, order, size: sum('size'), calls: sum('calls') };
  for (const child of children) child.parent = stretch;
  byId.set(id, stretch);
  return stretch;
}

function chunks<Value>(values: Value[], size: number): Value[][] {
  const length = Math.ceil(values.length / size);
  return Array.from({ length }, (_, index) => values.slice(index * size, (index + 1) * size));
}

/** From its parent outward. */
export function ancestorsOf(item: Item | undefined): Item[] {
  const ancestors: Item[] = [];
  for (let parent = item?.parent; parent; parent = parent.parent) ancestors.push(parent);
  return ancestors;
}
