// A list of messages as a run: each assistant message is a model call, each tool call a span.
import { CulpritError } from '../../errors';
import type { Message } from '../../trace/conversation';
import { UNANSWERED } from '../../trace/dialogue';
import type { CallFacts, Draft, Facts } from '../draft';
import { pairResults } from '../finish/pairing';
import { MAX_TRANSCRIPT_MESSAGES } from '../limits';
import { requestOf } from '../messages/request';
import { unreadIn } from '../messages/unread';
import { serverToolsOf } from './server-tools';

/** `factsAt` adds what the file says of the message at an index, such as its time or usage. */
export function conversationSpans(
  request: CallFacts,
  factsAt: (index: number) => Facts | undefined = () => undefined,
): Draft[] {
  const given = requestOf(request).messages;
  if (given.length > MAX_TRANSCRIPT_MESSAGES) {
    const problem = `A conversation has ${given.length} messages, over the limit of ${MAX_TRANSCRIPT_MESSAGES}.`;
    throw new CulpritError('input', `${problem} Split it into several files.`);
  }
  const offset = given.length - (request.messages?.length ?? 0);
  const { messages, repairs } = pairResults(given);
  const { model, tools, parameters, api, historyLost, compacted, onServer } = request;
  const spans: Draft[] = [];
  const awaited = new Map<string | undefined, Draft>();
  const callAt = (index: number): Draft => ({
    id: `m${index - offset}`,
    name: messages[index]?.name ?? 'assistant',
    kind: 'llm',
    messages: messages.slice(0, index),
    caveats: [
      ...(request.caveats ?? []),
      ...[...repairs].filter(([, first]) => first < index).map(([repair]) => repair),
    ],
    model,
    tools,
    parameters,
    api,
    historyLost,
    compacted,
    onServer,
  });

  for (const [index, message] of messages.entries()) {
    const facts = factsAt(index - offset);
    if (message.role === 'assistant') {
      // A spread would give each call a hidden class of its own, and slow every later pass.
      const call = Object.assign(callAt(index), { status: 'ok', reply: message } as const, facts);
      spans.push(call, ...serverToolsOf(message, call.id));
      for (const [position, { id, name, arguments: input }] of (
        message.toolCalls ?? []
      ).entries()) {
        const tool: Draft = {
          id: `${call.id}.${position}`,
          name,
          kind: 'tool',
          status: 'unfinished',
          input,
        };
        spans.push(Object.assign(tool, { toolName: name, toolCallId: id }));
        awaited.set(id, tool);
      }
    } else if (message.role === 'tool') {
      const tool = awaited.get(message.toolCallId);
      awaited.delete(message.toolCallId);
      if (tool) Object.assign(tool, facts, resultOf(message));
    }
  }

  const answered = messages.findLastIndex(({ role }) => role === 'assistant');
  if (answered < 0 && messages.length > 0)
    return [{ ...callAt(messages.length), status: 'unfinished', sent: request.sent }];
  const unanswered = messages.slice(answered + 1).filter(({ role }) => role !== 'tool');
  const input = unanswered.map(({ text }) => text).join('\n');
  if (input)
    spans.push({
      id: `m${messages.length - offset - 1}`,
      name: UNANSWERED,
      status: 'ok',
      input,
    });
  const last = spans.at(-1);
  if (last) last.unreadAfter = messages.slice(answered + 1).flatMap((one) => unreadIn(one) ?? []);
  return spans;
}

function resultOf({ text, failed }: Message): Facts {
  return failed ? { output: text, status: 'error', error: text } : { output: text, status: 'ok' };
}
