import { isObject, type Json, type JsonObject } from '../../trace/json';
import type { SpanKind } from '../../trace/model';
import type { Facts, FileReading } from '../draft';
import { documentOf } from '../messages/documents';
import { isPlaceholder } from '../messages/placeholders';
import { readResponse, finishReasonOf, replyIn } from '../messages/reply';
import { readBody, readSettings } from '../messages/request';
import { readFlattened } from '../messages/shapes';
import { definitionOf } from '../messages/tools';
import { tokensOf } from '../messages/usage';
import { sentAs, sentIn } from '../sent';
import { decodeObject } from '../text/json';
import { at, fillIn, idOf, nonEmpty, objectOf, objectsOf, stringOf, type Value } from '../values';
import { type Attributes, hasGaps, itemsOf } from './attributes';
import { platformKind } from './platforms';
import type { RawSpan, Vocabulary } from './vocabulary';

const WIRE_APIS = ['chat', 'responses', 'anthropic', 'gemini'] as const;

export const openInference: Vocabulary = (span, reading) => {
  const { attributes } = span;
  const label = stringOf(attributes.get('openinference.span.kind'))?.toUpperCase();
  const [input, output] = [attributes.take('input.value'), attributes.take('output.value')];
  const unlabelled = attributes.get('llm.input_messages') ? 'llm' : undefined;
  const kind = label === undefined ? unlabelled : kindOf(label, span.name);
  if (!label && !kind && input === undefined && output === undefined) return undefined;
  const documents =
    attributes.take('retrieval.documents') ?? attributes.take('reranker.output_documents');
  const facts: Facts = {
    kind,
    input,
    output,
    documents: nonEmpty(itemsOf(documents).flatMap((item) => documentOf(item.document) ?? [])),
    promptId: stringOf(attributes.get('prompt.id')),
    tokens: tokensOf(
      attributes.get('llm.token_count.prompt'),
      attributes.get('llm.token_count.completion'),
      attributes.get('llm.token_count.total'),
    ),
  };
  if (kind === 'tool') return fillIn(facts, toolFacts(attributes));
  if (kind !== 'llm') return facts;
  return fillIn(fillIn(facts, wireFacts(facts, attributes)), indexedFacts(facts, span, reading));
};

/** LangChain's helpers are labelled by a word in their name, and LlamaIndex's by their class. */
function kindOf(label: string, name: string): SpanKind | undefined {
  const kind = platformKind(label);
  if (kind === 'agent' && /^Runnable[A-Z]|OutputParser$/.test(name)) return 'other';
  return kind === 'llm' && name.endsWith('._prepare_chat_with_tools') ? 'other' : kind;
}

function toolFacts(attributes: Attributes): Facts {
  const name = attributes.get('tool.name');
  const schema = decodeObject(attributes.get('tool.parameters'));
  // Some instrumentations record the call's arguments under this name.
  const parameters = schema?.properties ? schema : undefined;
  return {
    toolName: stringOf(name),
    toolCallId: idOf(attributes.get('tool_call.id') ?? attributes.get('tool.id')),
    definition:
      parameters &&
      definitionOf({ name, parameters, description: attributes.get('tool.description') }),
  };
}

/** The bodies as they were sent are more exact than attributes, and are never cut by count. */
function wireFacts({ input, output }: Facts, attributes: Attributes): Facts {
  const body = decodeObject(input);
  const api = WIRE_APIS.find((name) => name === attributes.get('culprit.api'));
  // Gemini's settings, and the instructions among them, may be only a repr.
  const isBody = body && (api || stringOf(body.model)) && typeof body.config !== 'string';
  const request = isBody ? readBody({ model: '', ...body }, true) : {};
  const response = decodeObject(output) ?? {};
  const isWire = api || response.choices || response.object || response.stop_reason;
  const facts: Facts = isWire ? readResponse(response) : {};
  // Agent replay serves the recorded response again, byte for byte.
  if (api) attributes.set('output.value', output);
  // The attributes leave out whichever items of Responses they do not know.
  if (request.historyLost && request.api === 'responses') facts.historyLost = true;
  if (!request.messages || request.historyLost) return facts;
  const sent = api
    ? sentAs(request, input, attributes.get('culprit.headers'))
    : sentIn(body ?? {}, request, input);
  return fillIn<Facts>({ ...request, api: api ?? request.api, asSent: true, sent }, facts);
}

function indexedFacts(known: Facts, span: RawSpan, { repeats }: FileReading): Facts {
  const { attributes } = span;
  const sent = attributes.take('llm.input_messages');
  const received = attributes.take('llm.output_messages');
  const tools = itemsOf(attributes.take('llm.tools')).map(
    (item) => at(item, 'tool', 'json_schema') ?? null,
  );
  const facts: Facts = {
    ...readSettings(attributes.get('llm.invocation_parameters')),
    reply: replyIn(messagesIn(received)),
    finishReason: finishReasonOf(attributes.get('llm.finish_reason')),
  };
  facts.model ??= stringOf(attributes.get('llm.model_name'));
  facts.tools = repeats.tools(tools) ?? facts.tools;
  if (known.messages) return { ...facts, caveats: undefined };
  const messages = nonEmpty(messagesIn(sent));
  if (messages?.some(({ text }) => isPlaceholder(text))) {
    return { ...facts, messages, historyLost: true };
  }
  if (!span.droppedAttributes && !hasGaps(sent)) return { ...facts, messages };
  const whole = repeats.history(known.input);
  const isComplete = whole.messages && !whole.guessed && !whole.historyLost;
  return isComplete
    ? { ...facts, messages: whole.messages }
    : { ...facts, messages, historyLost: true };
}

function messagesIn(tree: Value) {
  return readFlattened(itemsOf(tree).map((item) => chatMessage(objectOf(item.message))));
}

function chatMessage(message: JsonObject): JsonObject {
  const parts = itemsOf(message.contents).map((item) => objectOf(item.message_content));
  const calls = itemsOf(message.tool_calls).map((item) => item.tool_call ?? null);
  const legacy = {
    name: message.function_call_name,
    arguments: message.function_call_arguments_json,
  };
  const listed: Json[] | undefined = isObject(message.content)
    ? Object.values(message.content).map((part) => part ?? null)
    : undefined;
  return {
    role: message.role ?? 'assistant',
    name: message.name,
    phase: message.phase,
    content:
      nonEmpty(parts.filter((part) => part.type !== 'tool_use')) ?? listed ?? message.content,
    tool_call_id: message.tool_call_id,
    tool_calls: legacy.name ? [legacy] : objectsOf(calls),
  };
}
