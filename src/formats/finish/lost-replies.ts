// Instrumentations lose streamed replies and tool calls. The calls around them often still tell.
import type { Message } from '../../trace/conversation';
import { asText } from '../../trace/json';
import type { Draft } from '../draft';
import { decode } from '../text/json';

const RESTORED = 'Tool calls were missing from its history, and were rebuilt from other steps.';
/** How many conversations may interleave. */
const RECENT = 16;

const isBlank = (reply: Message | undefined) => !reply || (!reply.text && !reply.toolCalls);

export function restoreReplies(spans: Draft[]): void {
  const recent: Draft[] = [];
  const tools = new Map<string | undefined, Draft>();
  for (const span of spans) {
    if (span.kind === 'tool') tools.set(span.toolName, span);
    if (span.kind !== 'llm' || !span.messages) continue;
    const { messages } = span;
    const previous = recent.find((call) => continues(messages, call.messages ?? []));
    if (previous) restoreFrom(previous, span, tools);
    if (recent.unshift(span) > RECENT) recent.pop();
  }
}

/** Its first and last messages stand for the whole of a history. */
function continues(messages: Message[], earlier: Message[]): boolean {
  const isSameAt = (index: number) => messages[index]?.text === earlier[index]?.text;
  const end = earlier.length;
  return messages[end]?.role === 'assistant' && isSameAt(end - 1) && isSameAt(Math.min(1, end - 1));
}

function restoreFrom(previous: Draft, span: Draft, tools: Map<string | undefined, Draft>): void {
  const earlier = previous.messages ?? [];
  const [turn, ...after] = span.messages?.slice(earlier.length) ?? [];
  if (!turn) return;
  let reply = turn;
  if (!turn.toolCalls && after[0]?.role === 'tool') {
    reply = { ...turn, toolCalls: previous.reply?.toolCalls ?? callsBehind(after, tools) };
  }
  if (reply !== turn || previous.caveats?.includes(RESTORED)) {
    span.messages = [...earlier, reply, ...after];
    span.caveats = [...(span.caveats ?? []), RESTORED];
  }
  const lostCalls =
    reply.toolCalls && !previous.reply?.toolCalls && previous.reply?.text === reply.text;
  if (previous.status !== 'error' && (isBlank(previous.reply) || lostCalls)) previous.reply = reply;
}

function callsBehind(after: Message[], tools: Map<string | undefined, Draft>) {
  const end = after.findIndex(({ role }) => role !== 'tool');
  return after.slice(0, end < 0 ? undefined : end).map(({ toolCallId = '', name }) => ({
    id: toolCallId,
    name: name ?? 'unnamed_tool',
    arguments: asText(decode(tools.get(name)?.input) ?? {}),
  }));
}
