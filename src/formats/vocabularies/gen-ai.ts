// OpenTelemetry's GenAI conventions in attributes: current, and the older indexed form.
import type { JsonObject } from '../../trace/json';
import type { SpanKind } from '../../trace/model';
import type { CallFacts, Facts, FileReading } from '../draft';
import { documentsIn } from '../messages/documents';
import { readParameters } from '../messages/parameters';
import { unwrapBlocks } from '../messages/parts';
import { finishReasonOf, readReply, replyIn } from '../messages/reply';
import { readInstructions, readFlattened } from '../messages/shapes';
import { definitionOf } from '../messages/tools';
import { tokensOf } from '../messages/usage';
import { decode, decodeObject } from '../text/json';
import { fillIn, idOf, listOf, nonEmpty, numberOf, stringOf, type Value, without } from '../values';
import { type Attributes, hasGaps, itemsOf } from './attributes';
import type { RawSpan, Vocabulary } from './vocabulary';

const KINDS = new Map<Value, SpanKind>([
  ['chat', 'llm'],
  ['text_completion', 'llm'],
  ['completion', 'llm'],
  ['generate_content', 'llm'],
  ['call_llm', 'llm'],
  // Semantic Kernel.
  ['chat.completions', 'llm'],
  ['chat.streaming_completions', 'llm'],
  ['text.completions', 'llm'],
  ['text.streaming_completions', 'llm'],
  ['text_completions', 'llm'],
  ['execute_tool', 'tool'],
  ['retrieval', 'retrieval'],
  ['invoke_agent', 'agent'],
]);

export function genAiKind(attributes: Attributes): SpanKind | undefined {
  const operation = attributes.get('gen_ai.operation.name') ?? attributes.get('llm.request.type');
  if (operation !== undefined) return KINDS.get(operation);
  if (attributes.get('gen_ai.tool.name')) return 'tool';
  const content = ['gen_ai.input.messages', 'gen_ai.prompt', 'gen_ai.completion'];
  return content.some((key) => attributes.get(key)) ? 'llm' : undefined;
}

export const genAi: Vocabulary = (span, reading) => {
  const { attributes } = span;
  const kind = genAiKind(attributes);
  if (kind === 'tool') return toolFacts(attributes);
  if (kind === 'retrieval') {
    const output = attributes.take('gen_ai.retrieval.documents');
    const input = attributes.take('gen_ai.retrieval.query.text');
    return { kind, input, output, documents: documentsIn(output) };
  }
  const facts = settingsOf(attributes, reading);
  facts.kind = kind;
  facts.scores = scoresOf(span);
  if (kind === 'llm') return fillIn(fillIn(facts, sentBy(span, reading)), receivedBy(attributes));
  facts.input = attributes.take('gen_ai.input.messages');
  facts.output = attributes.take('gen_ai.output.messages') ?? attributes.take('final_result');
  return facts;
};

function toolFacts(attributes: Attributes): Facts {
  const name = attributes.get('gen_ai.tool.name');
  const parameters = attributes.get('gen_ai.tool.json_schema');
  const description = attributes.get('gen_ai.tool.description');
  return {
    kind: 'tool',
    toolName: stringOf(name),
    toolCallId: idOf(attributes.get('gen_ai.tool.call.id')),
    input:
      attributes.take('gen_ai.tool.call.arguments') ??
      attributes.take('gen_ai.tool.args') ??
      attributes.take('tool_arguments'),
    output:
      attributes.take('gen_ai.tool.call.result') ??
      attributes.take('gen_ai.output') ??
      attributes.take('tool_response'),
    status: attributes.get('gen_ai.tool.status') === 'error' ? 'error' : undefined,
    definition:
      parameters || description ? definitionOf({ name, description, parameters }) : undefined,
  };
}

/** Agent spans carry these too, on behalf of the calls inside them. */
function settingsOf(attributes: Attributes, { repeats }: FileReading): Facts {
  const requested = attributes.under('gen_ai.request.');
  const system = attributes.take('gen_ai.system_instructions') ?? attributes.take('system_prompt');
  const functions = attributes.take('llm.request.functions');
  return {
    model: stringOf(requested?.model ?? attributes.get('gen_ai.response.model')),
    parameters: parametersOf(requested ?? {}, attributes),
    onServer: requested?.['previous_response.id'] ? true : undefined,
    system: system ? readInstructions(unwrapBlocks(system)) : undefined,
    tools: repeats.tools(
      attributes.take('gen_ai.tool.definitions') ??
        (functions ? itemsOf(functions) : pydanticTools(attributes)),
    ),
    promptId: stringOf(attributes.get('gen_ai.prompt.name')),
    tokens: tokensOf(
      attributes.get('gen_ai.usage.input_tokens') ?? attributes.get('gen_ai.usage.prompt_tokens'),
      attributes.get('gen_ai.usage.output_tokens') ??
        attributes.get('gen_ai.usage.completion_tokens'),
      attributes.get('gen_ai.usage.total_tokens') ?? attributes.get('llm.usage.total_tokens'),
    ),
  };
}

function parametersOf(requested: JsonObject, attributes: Attributes) {
  const schema = decodeObject(requested.structured_output_schema);
  const isJson = attributes.get('gen_ai.output.type') === 'json';
  const { 'reasoning.level': level, ...others } = requested;
  if (!isJson && Object.keys(requested).length === 0) return undefined;
  return readParameters({
    reasoning_effort: level ?? attributes.get('gen_ai.openai.request.reasoning_effort'),
    response_format: schema && { schema },
    // The conventions do not say whether that was JSON mode or a schema.
    output_type: isJson && !schema && !requested.response_format ? 'json' : undefined,
    ...attributes.under('llm.request.'),
    ...without(others, ['structured_output_schema']),
  });
}

function pydanticTools(attributes: Attributes): Value {
  const given = decodeObject(attributes.get('model_request_parameters'));
  return given && [...listOf(given.function_tools), ...listOf(given.output_tools)];
}

function sentBy({ attributes, droppedAttributes }: RawSpan, { repeats }: FileReading): CallFacts {
  const sent = attributes.take('gen_ai.input.messages') ?? attributes.take('gen_ai.prompt');
  if (typeof sent !== 'object' || Array.isArray(sent)) return repeats.history(sent);
  const messages = nonEmpty(readFlattened(itemsOf(sent).map((item) => chatMessage(item, 'user'))));
  return { messages, historyLost: hasGaps(sent) || Boolean(droppedAttributes) };
}

function receivedBy(attributes: Attributes): Facts {
  const received =
    attributes.take('gen_ai.output.messages') ??
    attributes.take('gen_ai.completion') ??
    attributes.take('gen_ai.output');
  const choices = Array.isArray(received) ? [] : itemsOf(received);
  const facts: Facts =
    choices.length === 0
      ? readReply(received)
      : {
          reply: replyIn(readFlattened(choices.map((item) => chatMessage(item, 'assistant')))),
          finishReason: finishReasonOf(choices[0]?.finish_reason),
        };
  facts.finishReason ??= finishReasonOf(decode(attributes.get('gen_ai.response.finish_reasons')));
  facts.responseId ??= stringOf(attributes.get('gen_ai.response.id'));
  return facts;
}

function chatMessage(item: JsonObject, usualRole: string): JsonObject {
  return {
    ...item,
    role: item.role ?? usualRole,
    content: unwrapBlocks(item.content ?? item.user),
    tool_calls: itemsOf(item.tool_calls),
  };
}

function scoresOf({ events }: RawSpan) {
  const results = events.filter(({ name }) => name === 'gen_ai.evaluation.result');
  const scores = results.flatMap(({ attributes }) => {
    const value = numberOf(attributes['gen_ai.evaluation.score.value']);
    const name = stringOf(attributes['gen_ai.evaluation.name']) ?? 'score';
    const comment = stringOf(attributes['gen_ai.evaluation.explanation']);
    return value === undefined ? [] : [{ name, value, comment }];
  });
  return nonEmpty(scores);
}
