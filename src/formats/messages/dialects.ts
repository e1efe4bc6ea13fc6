// Frameworks' own spellings of a message, rewritten as the turns that an API would take.
import { isObject, type JsonObject } from '../../trace/json';
import { decodeObject, parseEmbedded } from '../text/json';
import { at, objectOf, objectsOf, type Value } from '../values';

/** Semantic Kernel's events, as platforms list them. */
export function fromEvent(item: JsonObject): JsonObject {
  const body = decodeObject(item['gen_ai.event.content']) ?? {};
  return { role: item.role ?? 'assistant', ...objectOf(body.message ?? body) };
}

/** OpenInference's indexed attributes, once a platform has nested them. */
export const isNested = (item: JsonObject) =>
  typeof at(item.message, 'role') === 'string' && Object.keys(item).length === 1;

export function fromNested(item: JsonObject): JsonObject {
  const message = objectOf(item.message);
  const parts = objectsOf(message.contents).map((part) => part.message_content ?? null);
  return {
    ...message,
    content: parts.length > 0 ? parts : message.content,
    tool_calls: objectsOf(message.tool_calls).map((call) => call.tool_call ?? call),
  };
}

const OPENS_CALLS = /^\[\{"(?:function":\{"name"|id":"[^"]*","type":"function")/;

/** Koog writes a turn's tool calls as JSON in place of its text. */
export const holdsCallsAsText = ({ content, tool_call_id, role }: JsonObject) =>
  (role === 'assistant' || (role === 'tool' && !tool_call_id)) &&
  typeof content === 'string' &&
  OPENS_CALLS.test(content);

export function fromCallsAsText(item: JsonObject): JsonObject {
  const calls = typeof item.content === 'string' ? parseEmbedded(item.content) : undefined;
  const areCalls = Array.isArray(calls) && calls.every((call) => at(call, 'function', 'arguments'));
  return areCalls ? { role: 'assistant', tool_calls: calls } : item;
}

/** AutoGen lists calls among a message's content, with no type. */
export const isUntypedCall = (part: Value) =>
  isObject(part) && typeof part.name === 'string' && 'id' in part && 'arguments' in part;
