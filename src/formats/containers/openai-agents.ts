// What the OpenAI Agents SDK hands to a trace processor, and posts to its dashboard.
import type { JsonObject } from '../../trace/json';
import type { Container, Draft, Facts } from '../draft';
import { readParameters } from '../messages/parameters';
import { readBody } from '../messages/request';
import { readUsage } from '../messages/usage';
import { timeOf } from '../time';
import { groupBy } from '../../trace/lookup';
import { at, idOf, objectOf, stringOf, type Value, without } from '../values';

export const openAiAgents: Container = {
  name: 'openai-agents',
  matches: (record) =>
    record.object === 'trace' || record.object === 'trace.span' || 'span_data' in record,
  read(records) {
    const byTrace = groupBy(records, (record) =>
      idOf(record.object === 'trace' ? record.id : record.trace_id),
    );
    return [...byTrace].map(([id, members]) => {
      const trace = members.find((record) => record.object === 'trace') ?? {};
      return {
        id,
        spans: members.filter((record) => record.object !== 'trace').map(draftOf),
        metadata: { ...without(trace, ['object', 'id', 'metadata']), ...objectOf(trace.metadata) },
      };
    });
  },
};

/** By the type of a span's data. */
const READERS = new Map<Value, (data: JsonObject) => Facts>([
  ['agent', () => ({ kind: 'agent' })],
  [
    'function',
    ({ name, input, output }) => ({ kind: 'tool', toolName: stringOf(name), input, output }),
  ],
  ['generation', generationOf],
  ['response', responseOf],
  [
    'handoff',
    ({ from_agent, to_agent }) => ({
      name: `hand-off to ${stringOf(to_agent) ?? 'another agent'}`,
      status: 'handoff',
      input: { from_agent },
      output: { to_agent },
    }),
  ],
  ['guardrail', ({ triggered }) => ({ output: { triggered } })],
  ['mcp_tools', ({ result }) => ({ output: result })],
]);

function draftOf(span: JsonObject): Draft {
  const data = objectOf(span.span_data);
  const cause = stringOf(at(span, 'error', 'data', 'error'));
  const error = [stringOf(at(span, 'error', 'message')), cause].filter(Boolean).join(': ');
  return {
    id: idOf(span.id ?? span.span_id) ?? '',
    parentId: idOf(span.parent_id),
    name: stringOf(data.name ?? data.type) ?? '',
    startMs: timeOf(span.started_at),
    endMs: timeOf(span.ended_at),
    attributes: without(data, ['name', 'input', 'output', 'response', '_input', '_response']),
    ...READERS.get(data.type)?.(data),
    ...(span.error ? { status: 'error', error: stringOf(error) } : {}),
  };
}

function generationOf({ input, output, model, model_config, usage }: JsonObject): Facts {
  const [first] = Array.isArray(output) ? output : [];
  // Streaming, and the JavaScript SDK, record a whole response in place of its message.
  const isResponse = at(first, 'choices') ?? at(first, 'output');
  return {
    kind: 'llm',
    input,
    output: isResponse ? first : output,
    model: stringOf(model),
    parameters: readParameters(objectOf(model_config)),
    tokens: readUsage(usage),
  };
}

/** The SDK's own export has only the response's id; a processor can add what the span holds. */
function responseOf(data: JsonObject): Facts {
  const output = data.response ?? data._response;
  const input = data.input ?? data._input;
  // A response repeats the instructions, tools and settings of its request.
  const request = readBody({ model: '', ...objectOf(output), input });
  return {
    ...request,
    kind: 'llm',
    output,
    tokens: readUsage(data.usage),
    responseId: idOf(data.response_id),
  };
}
