// Monocle keeps content in events, and only the text of each message.
import type { Json } from '../../trace/json';
import type { Facts } from '../draft';
import { finishReasonOf, readReply, replyIn } from '../messages/reply';
import { readRequest } from '../messages/request';
import { readMessages, roleOf } from '../messages/shapes';
import { readUsage } from '../messages/usage';
import { decodeObject } from '../text/json';
import { at, nonEmpty, stringOf, type Value } from '../values';
import { itemsOf } from './attributes';
import type { Vocabulary } from './vocabulary';

const CONTENT_EVENTS = ['data.input', 'data.output', 'metadata'];

export const monocle: Vocabulary = (span) => {
  const type = stringOf(span.attributes.get('span.type'));
  if (type === undefined || !span.attributes.get('entity')) return undefined;
  const [given, produced, metadata] = CONTENT_EVENTS.map(
    (wanted) => span.events.find(({ name }) => name === wanted)?.attributes,
  );
  span.events = span.events.filter(({ name }) => !CONTENT_EVENTS.includes(name));
  const entities = itemsOf(span.attributes.get('entity'));
  const named = (prefix: string) =>
    stringOf(entities.find((entity) => stringOf(entity.type)?.startsWith(prefix))?.name);
  const facts: Facts = { input: given?.input ?? given?.query, output: produced?.response };
  if (type === 'agentic.tool.invocation')
    return { ...facts, kind: 'tool', toolName: named('tool') };
  if (type === 'agentic.delegation') return { ...facts, status: 'handoff' };
  if (type.startsWith('agentic.')) return { ...facts, kind: 'agent' };
  if (type.startsWith('retrieval')) return { ...facts, kind: 'retrieval' };
  // Under a framework's own span, the client's span has no content and is no second call.
  if (!type.startsWith('inference') || (type === 'inference.modelapi' && !given)) return facts;
  return {
    kind: 'llm',
    model: named('model'),
    messages: nonEmpty(messagesIn(facts.input)) ?? readRequest(facts.input).messages,
    guessed: true,
    reply: replyIn(messagesIn(facts.output)) ?? readReply(facts.output).reply,
    finishReason: finishReasonOf(at(metadata, 'finish_reason')),
    tokens: readUsage(metadata),
  };
};

/** Each message is `{"user": "text"}` in a string. */
function messagesIn(value: Value) {
  const items = (Array.isArray(value) ? value : [value]).flatMap((item): Json[] =>
    Object.entries(decodeObject(item) ?? {}).flatMap(([role, content]) =>
      roleOf(role) ? [{ role, content: blocksIn(content) }] : [],
    ),
  );
  return readMessages(items);
}

/** A tool call is the Python repr of its block. */
function blocksIn(content: Value): Value {
  const block = decodeObject(content);
  return block?.name && (block.input ?? block.args ?? block.arguments)
    ? [{ ...block, type: 'tool_use' }]
    : content;
}
