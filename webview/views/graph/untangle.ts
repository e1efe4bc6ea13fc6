import type { Edge } from '../../../src/editor/protocol';
import { ancestorsOf, type Item, type Tree } from '../tree';

/** Each round lifts one level, and trees are at most about this deep. */
const MAX_ROUNDS = 8;

/**
 * Takes the frame away from a group whose steps alternate with steps outside it, as when an agent's
 * model calls were recorded beside it. With the frame, the run could not be read from the top down.
 */
export function untangled(tree: Tree, edges: Edge[]): Tree {
  for (let round = 0; round < MAX_ROUNDS; round++) {
    const groups = new Set(edges.flatMap((edge) => groupReentered(tree, edge) ?? []));
    if (groups.size === 0) break;
    const holders = new Set<Item[]>();
    for (const group of groups) {
      const siblings = group.parent?.children ?? tree.roots;
      for (const child of group.children.splice(0)) {
        child.parent = group.parent;
        group.size -= child.size;
        group.calls -= child.calls;
        siblings.push(child);
      }
      holders.add(siblings);
    }
    for (const siblings of holders) siblings.sort((a, b) => a.order - b.order);
  }
  return tree;
}

/** The group that an edge leads back into, from a sibling that began after it. */
function groupReentered({ byId }: Tree, edge: Edge): Item | undefined {
  const [from, to] = [byId.get(edge.from), byId.get(edge.to)];
  if (!from || !to || from.parent === to.parent) return undefined;
  const sources = [from, ...ancestorsOf(from)];
  return ancestorsOf(to).find((group) =>
    sources.some(({ parent, order }) => parent === group.parent && order > group.order),
  );
}
