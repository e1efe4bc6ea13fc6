// Some files record only the newest part of each request.
import type { Message } from '../../trace/conversation';
import { asText } from '../../trace/json';
import type { Draft } from '../draft';
import { stringOf, without } from '../values';
import type { DraftTree } from './tree';

const REBUILT = 'Its messages were not recorded, so they were rebuilt from the steps before it.';
const JOINED = 'Its history stayed on the server, and was joined from earlier calls.';
const ONLY_NEW =
  'Only its new messages were recorded. Its history is that of the earlier calls in the file.';
/** Past this, a run with no recorded histories would cost the square of its length. */
const MAX_REBUILT = 2_000;

export function completeHistories(spans: Draft[]): void {
  const byResponse = new Map<string | undefined, Draft>();
  const latest = new Map<Draft['parentId'], { call: Draft; tools: Draft[] }>();
  for (const span of spans) {
    if (span.kind === 'tool') latest.get(span.parentId)?.tools.push(span);
    if (span.kind !== 'llm') continue;
    const before = latest.get(span.parentId);
    if (span.parameters?.previous_response_id || span.parameters?.conversation) {
      continueStored(span, byResponse.get(stringOf(span.parameters.previous_response_id)));
    } else if (!span.messages && before) rebuild(span, before.call, before.tools);
    if (span.responseId) byResponse.set(span.responseId, span);
    latest.set(span.parentId, { call: span, tools: [] });
  }
}

/** What each conversation holds so far. One may go on over several runs of a file. */
export type Conversations = Map<string, Message[]>;

export function joinConversations({ spans, parentOf }: DraftTree, known: Conversations): void {
  for (const span of spans) {
    const own = span.messages;
    if (span.kind !== 'llm' || span.continues === undefined || !own) continue;
    // A sub-agent has a history of its own.
    const agent = parentOf(span);
    const key = agent && parentOf(agent) ? agent.id : span.continues;
    if (!own.some(({ role }) => role === 'assistant')) {
      const earlier = known.get(key) ?? [];
      const fits = earlier.length <= MAX_REBUILT;
      span.messages = fits ? [...earlier, ...own] : own;
      span.historyLost ||= !fits || span.messages[0]?.role === 'tool';
      span.caveats = [...(span.caveats ?? []), ONLY_NEW];
      if (!fits) continue;
    }
    known.set(key, [...(span.messages ?? []), ...(span.reply ? [span.reply] : [])]);
  }
}

/** Responses can keep the history on the server. Instructions are not carried over. */
function continueStored(span: Draft, previous: Draft | undefined): void {
  span.parameters = without(span.parameters ?? {}, ['previous_response_id', 'conversation']);
  if (!previous?.messages || !previous.reply || previous.messages.length > MAX_REBUILT) {
    span.onServer = true;
    return;
  }
  const own = span.messages ?? [];
  const instructions = own[0]?.role === 'system' ? own.slice(0, 1) : [];
  const earlier = previous.messages.slice(
    instructions.length > 0 && previous.messages[0]?.role === 'system' ? 1 : 0,
  );
  span.messages = [...instructions, ...earlier, previous.reply, ...own.slice(instructions.length)];
  span.historyLost ||= previous.historyLost;
  span.onServer = previous.onServer;
  span.caveats = [...(span.caveats ?? []), JOINED];
}

function rebuild(span: Draft, previous: Draft, tools: Draft[]): void {
  const { messages, reply } = previous;
  if (!messages || !reply || messages.length > MAX_REBUILT) return;
  const results = tools.map((tool): Message => ({
    role: 'tool',
    text: asText(tool.output),
    name: tool.toolName,
  }));
  span.messages = [...messages, reply, ...(reply.toolCalls ? results : [])];
  span.system ??= previous.system;
  span.tools ??= previous.tools;
  span.historyLost = previous.historyLost;
  span.onServer ||= previous.onServer;
  span.caveats = [...(span.caveats ?? []), REBUILT];
}
