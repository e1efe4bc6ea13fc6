// GenAI content in span events, as Strands, Semantic Kernel and older instrumentations write it.
import type { JsonObject } from '../../trace/json';
import type { Facts, FileReading } from '../draft';
import { toolResultOf, unwrapBlocks } from '../messages/parts';
import { finishReasonOf, readReply, replyIn } from '../messages/reply';
import { readInstructions, readMessages } from '../messages/shapes';
import { decode, decodeObject } from '../text/json';
import { fillIn, nonEmpty, objectsOf, stringOf } from '../values';
import { genAiKind } from './gen-ai';
import type { RawSpan, SpanEvent, Vocabulary } from './vocabulary';

const MESSAGE = /^gen_ai\.(system|user|assistant|tool)\.message$/;
const CONTENT =
  /^gen_ai\.(\w+\.message|choice|content\.\w+|client\.inference\.operation\.details)$/;

export const genAiEvents: Vocabulary = (span, reading) => {
  if (span.events.length === 0 && !span.attributes.get('events')) return undefined;
  const events = takeEvents(span);
  if (events.length === 0) return undefined;
  const sent = events.flatMap(({ name, attributes }) => {
    const role = MESSAGE.exec(name)?.[1];
    return role ? [messageOf(role, attributes)] : [];
  });
  const choice = bodyOf(events.find(({ name }) => name === 'gen_ai.choice')?.attributes ?? {});
  const details = detailsOf(events, reading);
  const kind = genAiKind(span.attributes);
  if (kind === 'tool') {
    const said = choice.message ?? details.output;
    return {
      input: sent[0]?.content ?? details.messages?.[0]?.toolCalls?.[0]?.arguments,
      output: details.result ?? (said && toolResultOf({ content: unwrapBlocks(said) }).text),
    };
  }
  const answered = choice.message ?? choice.content;
  const inner = decodeObject(answered);
  const isTurn = inner && (inner.role ?? inner.content ?? inner.tool_calls) !== undefined;
  const received =
    answered && messageOf('assistant', isTurn ? inner : { ...choice, content: answered });
  const facts: Facts = {
    messages: nonEmpty(readMessages(sent)),
    reply: received ? replyIn(readMessages([received])) : undefined,
    finishReason: finishReasonOf(choice.finish_reason),
  };
  const { messages, reply, system, historyLost } = details;
  fillIn(facts, { messages, reply, system, historyLost });
  const namesModel =
    !span.attributes.get('gen_ai.operation.name') && span.attributes.get('gen_ai.request.model');
  if (kind === 'llm' || namesModel) return { ...facts, kind: 'llm' };
  // An agent or a loop cycle repeats the history. Only its newest message is its input.
  const instructions = facts.messages?.filter(({ role }) => role === 'system');
  return {
    input: facts.messages?.at(-1)?.text,
    output: facts.reply?.text,
    system: system ?? nonEmpty(instructions),
  };
};

/** Logfire keeps the same events in an attribute. */
function takeEvents(span: RawSpan): SpanEvent[] {
  const listed = objectsOf(decode(span.attributes.get('events'))).flatMap((attributes) => {
    const name = stringOf(attributes['event.name']) ?? '';
    return CONTENT.test(name) ? [{ name, attributes }] : [];
  });
  if (listed.length > 0) span.attributes.take('events');
  const own = span.events.filter(({ name }) => CONTENT.test(name));
  if (own.length > 0) span.events = span.events.filter(({ name }) => !CONTENT.test(name));
  return [...own, ...listed];
}

const bodyOf = (attributes: JsonObject) =>
  decodeObject(attributes['gen_ai.event.content'] ?? attributes.body) ?? attributes;

function messageOf(role: string, attributes: JsonObject): JsonObject {
  const body = bodyOf(attributes);
  const tool_call_id = role === 'tool' ? (body.tool_call_id ?? body.id) : undefined;
  return { ...body, role, tool_call_id, content: unwrapBlocks(body.content) };
}

/** Events that hold the whole of a request or reply in one attribute. */
function detailsOf(events: SpanEvent[], { repeats }: FileReading) {
  const whole = (...keys: string[]) => {
    const holder = events.find(({ attributes }) => keys.some((key) => attributes[key]));
    return keys.map((key) => holder?.attributes[key]).find(Boolean);
  };
  const output = whole('gen_ai.output.messages', 'gen_ai.completion');
  return {
    ...repeats.history(whole('gen_ai.input.messages', 'gen_ai.prompt')),
    output,
    reply: readReply(output).reply,
    result: readMessages(objectsOf(decode(output))).find(({ role }) => role === 'tool')?.text,
    system: readInstructions(unwrapBlocks(whole('gen_ai.system_instructions'))),
  };
}
