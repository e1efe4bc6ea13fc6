// One model call is often two or three spans. The innermost is the call.
import type { Draft } from '../draft';
import { fillIn } from '../values';
import { signatureOf } from './pairing';
import type { DraftTree } from './tree';

interface Inner {
  first: Draft;
  last: Draft;
}

const isBoundary = (span: Draft) => span.kind === 'tool' || span.kind === 'retrieval';

/** Leaves one `llm` span for each real call, completed from the spans around it. */
export function collapseWrappers({ spans, parentOf }: DraftTree): void {
  const order = new Map(spans.map((span, index) => [span, index]));
  const inOrder = (one: Draft, other: Draft) =>
    (order.get(one) ?? 0) <= (order.get(other) ?? 0)
      ? ([one, other] as const)
      : ([other, one] as const);
  const inside = new Map<Draft, Inner>();
  for (const span of spans.toReversed()) {
    const inner = inside.get(span);
    if (inner && (span.kind === 'llm' || span.messages || span.reply)) handDown(span, inner);
    const calls = inner ?? (span.kind === 'llm' ? { first: span, last: span } : undefined);
    const parent = parentOf(span);
    // A call made by a tool is its own, even where the tool's span sits inside another call's.
    if (!calls || !parent || isBoundary(span)) continue;
    const known = inside.get(parent) ?? calls;
    inside.set(parent, {
      first: inOrder(known.first, calls.first)[0],
      last: inOrder(known.last, calls.last)[1],
    });
  }
  collapseTwins({ spans, parentOf });
}

function handDown(wrapper: Draft, { first, last }: Inner): void {
  const isOneCall = first === last;
  if (wrapper.messages && (!first.messages || (isOneCall && isPoorer(first, wrapper)))) {
    const { messages, system, guessed, historyLost, compacted, onServer, scrubbed, sent, api } =
      wrapper;
    Object.assign(
      first,
      { messages, system, guessed, historyLost, compacted, scrubbed },
      sent && { sent, api },
    );
    first.onServer ||= onServer;
  }
  const lacksCalls = isOneCall && wrapper.reply?.toolCalls && !last.reply?.toolCalls;
  if (wrapper.reply && (lacksCalls || (!last.reply && last.status !== 'error'))) {
    Object.assign(last, { reply: wrapper.reply, finishReason: wrapper.finishReason });
  }
  if (isOneCall) {
    const { model, tools, parameters, tokens, scores, code, promptId } = wrapper;
    if (parameters) first.parameters = { ...parameters, ...first.parameters };
    fillIn(first, { model, tools, tokens, scores, code, promptId });
  }
  if (wrapper.kind === 'llm') wrapper.kind = isOneCall ? 'other' : 'agent';
}

const isPoorer = (call: Draft, wrapper: Draft) =>
  (call.guessed || call.historyLost) && !wrapper.guessed && !wrapper.historyLost;

const TWINS_APART = 8;

/** Two instrumentations that do not know each other record one call side by side. */
function collapseTwins({ spans, parentOf }: DraftTree): void {
  const calls = spans.filter((span) => span.kind === 'llm');
  for (const [index, outer] of calls.entries()) {
    for (let next = index + 1; next <= index + TWINS_APART; next += 1) {
      const inner = calls[next];
      if (!inner || (inner.startMs ?? Infinity) >= (outer.endMs ?? -Infinity)) break;
      if (!areTwins(outer, inner)) continue;
      handDown(outer, { first: inner, last: inner });
      outer.tokens = undefined;
      // The inner one knew only some span further out, which would show it away from its step.
      if (isInside(outer, parentOf(inner), parentOf)) inner.parentId = outer.id;
      break;
    }
  }
}

const MAX_CLIMB = 32;

function isInside(
  span: Draft,
  holder: Draft | undefined,
  parentOf: DraftTree['parentOf'],
): boolean {
  let above = parentOf(span);
  for (let steps = 0; above && above !== holder && steps < MAX_CLIMB; steps += 1) {
    above = parentOf(above);
  }
  return holder !== undefined && above === holder && holder !== parentOf(span);
}

/** Parallel samples of one prompt can match as well, but they share a name. */
function areTwins(outer: Draft, inner: Draft): boolean {
  if (outer.name === inner.name || !outer.reply || !inner.reply) return false;
  if ((inner.endMs ?? Infinity) > (outer.endMs ?? 0)) return false;
  if (outer.responseId && inner.responseId && outer.responseId !== inner.responseId) return false;
  const gist = ({ reply, messages }: Draft) =>
    [messages?.at(-1)?.text, reply?.text, ...(reply?.toolCalls ?? []).map(signatureOf)].join('\n');
  return gist(outer) === gist(inner);
}

/** Agents record instructions, tools and prompt names once, for all the calls inside them. */
export function inheritSettings({ spans, parentOf }: DraftTree): void {
  for (const span of spans) {
    const parent = parentOf(span);
    if (!parent || isBoundary(span) || span.kind === 'agent') continue;
    span.tools ??= parent.tools;
    span.model ??= parent.model;
    if (span.kind === 'llm') span.promptId ??= parent.promptId;
    if (span.messages?.[0]?.role !== 'system') span.system ??= parent.system;
  }
}
