// Which spans a view leaves out.
import type { Outline } from '../../src/editor/protocol';
import { groupBy } from '../group-by';

/** In a run this short, every step is worth a card. */
const FEW_SPANS = 8;

/**
 * A framework's own steps: chains, parsers and routers. One that failed, was scored or brought
 * something new into a model's context is not plumbing.
 */
export function plumbingOf({ spans, edges }: Outline): Set<string> {
  const hasWork = spans.some(({ kind }) => kind !== 'other' && kind !== 'agent');
  if (spans.length <= FEW_SPANS || !hasWork) return new Set();
  const calls = new Set(spans.filter(({ kind }) => kind === 'llm').map(({ id }) => id));
  const parents = new Set(spans.map(({ parentId }) => parentId));
  const failedWithin = new Set(spans.map((span) => span.status === 'error' && span.parentId));
  const fed = new Set(edges.map(({ to }) => to));
  const feedsCall = new Set(edges.filter(({ to }) => calls.has(to)).map(({ from }) => from));
  const isSource = (id: string) => feedsCall.has(id) && !fed.has(id) && !parents.has(id);
  const plumbing = spans.filter(
    ({ id, kind, status, score }) =>
      kind === 'other' &&
      (status !== 'error' || failedWithin.has(id)) &&
      status !== 'paused' &&
      score === undefined &&
      !isSource(id),
  );
  return new Set(plumbing.map(({ id }) => id));
}

/** The span, everything that fed or chose it, and the spans that those ran inside. */
export function upstreamOf({ spans, edges }: Outline, target: string): Set<string> {
  const incoming = groupBy(edges, ({ to }) => to);
  const found = new Set([target]);
  // A set's iterator also visits what is added on the way.
  for (const id of found) for (const { from } of incoming.get(id) ?? []) found.add(from);
  for (const { id, parentId } of spans.toReversed()) {
    if (parentId !== null && found.has(id)) found.add(parentId);
  }
  return found;
}
