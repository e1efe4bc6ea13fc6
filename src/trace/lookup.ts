import { CulpritError } from '../errors';
import { memoized } from './collections';
import type { Edge, Span, Trace } from './model';

export function groupBy<Item, Key>(items: Iterable<Item>, keyOf: (item: Item) => Key) {
  const groups = new Map<Key, Item[]>();
  for (const item of items) {
    const key = keyOf(item);
    const group = groups.get(key);
    if (group) group.push(item);
    else groups.set(key, [item]);
  }
  return groups;
}

export const lookupIn = memoized(buildLookup, new WeakMap());

function buildLookup(trace: Trace) {
  const { spans } = trace;
  const positions = new Map(spans.map((span, index) => [span.id, index]));
  // Edges are dear to recover, and many callers want only a position.
  const flowsBy = memoized((end: 'from' | 'to') => {
    const flows = trace.edges.filter((edge) => edge.kind !== 'parent');
    return groupBy(flows, (edge) => edge[end]);
  });
  const children = groupBy(spans, (span) => span.parentId);
  return {
    span: (id: string) => spans[positions.get(id) ?? -1],
    /** A span's place in execution order. */
    position: (id: string) => positions.get(id) ?? -1,
    /** Control and data edges only. */
    edgesInto: (id: string): readonly Edge[] => flowsBy('to').get(id) ?? [],
    edgesFrom: (id: string): readonly Edge[] => flowsBy('from').get(id) ?? [],
    children: (id: string): readonly Span[] => children.get(id) ?? [],
  };
}

export function requireSpan(trace: Trace, id: string): Span {
  const span = lookupIn(trace).span(id);
  if (span) return span;
  throw new CulpritError('usage', `The trace has no span "${id}". "culprit inspect" lists them.`);
}
