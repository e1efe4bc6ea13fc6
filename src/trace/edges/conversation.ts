// The edges that tool call ids and repeated histories give for certain.
import { memoized } from '../collections';
import type { Message } from '../conversation';
import { isObject, type Json } from '../json';
import type { Edge, ModelCall, Span } from '../model';
import { hasChildren, type SpanOrder } from './order';

/** Part of a step's input. Calls that share a message share one of these. */
export interface InputPart {
  value: Json;
}

/** `unexplained` holds, by span index, the input whose source must be found by its content. */
export function conversationEdges(order: SpanOrder): { edges: Edge[]; unexplained: InputPart[][] } {
  const edges: Edge[] = [];
  // Ids can repeat within a run, so each holds the latest so far.
  const callers = new Map<string | undefined, Span>();
  const tools = new Map<string | undefined, Span>();
  const speakers = new Map<string, Span>();
  const inputOf = memoized(({ text }: Message): InputPart => ({ value: text }));

  function authorOf(message: Message): Span | undefined {
    if (message.role !== 'assistant') return undefined;
    return callers.get(message.toolCalls?.[0]?.id) ?? speakers.get(message.text.trim());
  }

  /** Links a message to the step that wrote it, or returns what is left to look for. */
  function explain(message: Message, reader: Span): InputPart[] {
    const sections = message.sections?.filter(({ spanId }) => spanId !== undefined) ?? [];
    for (const { spanId = '', sourceId } of sections) {
      edges.push({ from: spanId, to: reader.id, kind: 'data', label: sourceId });
    }
    const tool = message.role === 'tool' ? tools.get(message.toolCallId) : undefined;
    const source = tool ?? authorOf(message);
    if (!source) return [inputOf(message)];
    edges.push({
      from: source.id,
      to: reader.id,
      kind: 'data',
      label: tool ? 'result' : 'history',
    });
    // A tool with steps inside it, such as a sub-agent, passes on what one of them wrote.
    return tool && hasChildren(order, order.indexOf(tool.id)) ? [inputOf(message)] : [];
  }

  function readCall(span: Span, { request, reply }: ModelCall): InputPart[] {
    const answered = request.messages.findLast((message) => authorOf(message));
    const previous = answered && authorOf(answered)?.call;
    const rest = newMessages(request.messages, previous?.request.messages ?? []).flatMap(
      (message) => explain(message, span),
    );
    for (const { id } of reply?.toolCalls ?? []) callers.set(id, span);
    if (reply?.text.trim()) speakers.set(reply.text.trim(), span);
    // An AgentTrace node may hold more than its messages.
    return span.node && isObject(span.input) ? [{ value: span.input }] : rest;
  }

  const unexplained = order.spans.map((span): InputPart[] => {
    if (span.call) return readCall(span, span.call);
    const own = span.input === null ? [] : [{ value: span.input }];
    if (span.toolCallId === undefined) return own;
    tools.set(span.toolCallId, span);
    const caller = callers.get(span.toolCallId);
    if (!caller) return own;
    edges.push({ from: caller.id, to: span.id, kind: 'control', label: 'tool call' });
    return [];
  });
  return { edges, unexplained };
}

/** Equal messages are one object, so identity is enough. */
function newMessages(messages: Message[], earlier: Message[]): Message[] {
  let shared = 0;
  while (shared < earlier.length && messages[shared] === earlier[shared]) shared += 1;
  if (shared === earlier.length) return messages.slice(shared);
  const seen = new Set(earlier.slice(shared));
  return messages.slice(shared).filter((message) => !seen.has(message));
}
