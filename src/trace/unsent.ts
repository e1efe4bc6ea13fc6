import { memoized } from './collections';
import { systemPromptOf } from './conversation';
import { lookupIn } from './lookup';
import type { Span, Trace, UnsentContext } from './model';
import { sentenceTexts } from './sentences';

/** The turns of more calls than this would not fit in a request, so they cannot be restored. */
const MOST_CALLS = 200;

const squeezed = (text: string) =>
  text.replace(/\\[nrt]|[^\p{L}\p{N}]/gu, '').toLowerCase() || text;

const sentTo = memoized(
  ({ call }: Span) => squeezed((call?.request.messages ?? []).map(({ text }) => text).join('\n')),
  new WeakMap(),
);

/** Of these items, those that the call was not sent. A cut-off one still counts as missing. */
export function notSentTo(span: Span, items: readonly UnsentContext[]): UnsentContext[] {
  const isSent = (text: string) =>
    // One missing word settles it, without the cost of splitting sentences.
    sentTo(span).includes(/(?<= )[a-z]{6,}/.exec(text)?.[0] ?? '') &&
    sentenceTexts(text).every((sentence) => sentTo(span).includes(squeezed(sentence)));
  const distinct = new Map(items.toReversed().map((item) => [item.text, item]));
  return [...distinct.values()].reverse().filter(({ text }) => !isSent(text));
}

/** What the run had before this call but did not send it: unused documents and dropped turns. */
export function unsentContext(trace: Trace, span: Span): UnsentContext[] {
  const before = trace.spans.slice(0, lookupIn(trace).position(span.id));
  const documents = before.flatMap(({ id: spanId, documents: retrieved = [] }) =>
    retrieved.map(({ id, text }, index) => ({ id: id ?? `${spanId}/${index + 1}`, text, spanId })),
  );
  // Calls with the same system prompt are the same agent, and so the same conversation.
  const promptOf = ({ call }: Span) => call && systemPromptOf(call.request);
  const prompt = promptOf(span);
  const upstream = prompt ? undefined : upstreamOf(trace, span);
  const conversation = before
    .filter((one) => one.call && promptOf(one) === prompt && (upstream?.has(one.id) ?? true))
    .slice(-MOST_CALLS);
  const seen = new Set<object>(span.call?.request.messages);
  const history = span.call?.request.messages ?? [];
  const turns = conversation.flatMap(({ id: spanId, call }) => {
    const { request, reply } = call ?? {};
    const messages = request?.messages ?? [];
    // A long conversation mostly repeats its history whole, which need not be read again.
    const from = messages.every((one, at) => one === history[at]) ? messages.length : 0;
    return [...messages.slice(from), ...(reply ? [reply] : [])].flatMap((message, index) => {
      if (seen.has(message) || message.role === 'system') return [];
      seen.add(message);
      const role = message.role === 'tool' ? undefined : message.role;
      return [{ id: `${spanId}/turn-${from + index + 1}`, text: message.text, role, spanId }];
    });
  });
  const sent = new Set(span.call?.request.messages.map(({ text }) => text));
  const candidates = [...(trace.unsent ?? []), ...documents, ...turns];
  return notSentTo(
    span,
    candidates.filter(({ text }) => !sent.has(text)),
  );
}

function upstreamOf(trace: Trace, span: Span): Set<string> {
  const reached = new Set([span.id]);
  for (const id of reached) for (const { from } of lookupIn(trace).edgesInto(id)) reached.add(from);
  return reached;
}
