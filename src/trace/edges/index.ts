import type { Edge, Span } from '../model';
import { contentEdges } from './content';
import { conversationEdges } from './conversation';
import { spanOrderOf } from './order';
import { routingEdges } from './routing';

/** The graph of spans that are in execution order. `recorded` are edges that the file gives. */
export function recoverEdges(spans: Span[], recorded: Edge[] = []): Edge[] {
  const order = spanOrderOf(spans);
  const conversation = conversationEdges(order);
  const parents: Edge[] = [];
  for (const { id, parentId } of spans)
    if (parentId !== null) parents.push({ from: parentId, to: id, kind: 'parent' });
  const found = parents.concat(
    conversation.edges,
    recorded,
    routingEdges(order),
    contentEdges(order, conversation.unexplained),
  );
  const seen = new Set<number>();
  return found.filter((edge) => {
    const [from, to] = [order.indexOf(edge.from), order.indexOf(edge.to)];
    if (from < 0 || from >= to) return false;
    if (edge.kind === 'parent') return true;
    const key = (from * spans.length + to) * 2 + Number(edge.kind === 'data');
    return !seen.has(key) && seen.add(key);
  });
}
