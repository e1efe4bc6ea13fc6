import type { Edge, Span } from '../model';
import { contentEdges } from './content';
import { conversationEdges } from './conversation';
import { outlineOf } from './outline';
import { routingEdges } from './routing';

/** The graph of spans that are in execution order. `recorded` are edges that the file gives. */
export function recoverEdges(spans: Span[], recorded: Edge[] = []): Edge[] {
  const outline = outlineOf(spans);
  const conversation = conversationEdges(outline);
  const found = [
    ...spans.flatMap(({ id, parentId }): Edge[] =>
      parentId === null ? [] : [{ from: parentId, to: id, kind: 'parent' }],
    ),
    ...conversation.edges,
    ...recorded,
    ...routingEdges(outline),
    ...contentEdges(outline, conversation.unexplained),
  ];
  const seen = new Set<number>();
  return found.filter((edge) => {
    const [from, to] = [outline.indexOf(edge.from), outline.indexOf(edge.to)];
    if (from < 0 || from >= to) return false;
    if (edge.kind === 'parent') return true;
    const key = (from * spans.length + to) * 2 + Number(edge.kind === 'data');
    return !seen.has(key) && seen.add(key);
  });
}
