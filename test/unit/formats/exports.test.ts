// The other ways in which each platform hands out a trace.
import { describe, expect, test } from 'vitest';
import { asks, assistant, callsOf, readOne, said, user } from './build';

const TIMES = { start_time: '2025-05-01T10:00:00Z', end_time: '2025-05-01T10:00:01Z' };

describe('Phoenix', () => {
  const row = (id: string) => ({
    name: `step ${id}`,
    span_kind: 'TOOL',
    'context.span_id': id,
    'context.trace_id': 't',
    'attributes.output.value': `result ${id}`,
  });
  const [first, second] = [row('a'), row('b')];
  const columns = Object.keys(first);
  const data = [Object.values(first), Object.values(second)];
  const byColumn = columns.map((name, index) => [name, { a: data[0][index], b: data[1][index] }]);

  test.each([
    ['column by column, as pandas does unless told otherwise', Object.fromEntries(byColumn)],
    ['split', { columns, index: ['a', 'b'], data }],
  ])('a dataframe written %s', (_, file) => {
    expect(readOne(file).spans.map(({ output }) => output)).toEqual(['result a', 'result b']);
  });

  test('a span from GraphQL, whose attributes are JSON text', () => {
    const attributes = JSON.stringify({ tool: { name: 'tide' }, output: { value: 'Low.' } });
    const context = { spanId: 'a', traceId: 't' };
    expect(readOne([{ name: 'run', spanKind: 'tool', context, attributes }]).spans).toMatchObject([
      { kind: 'tool', toolName: 'tide', output: 'Low.' },
    ]);
  });

  test('OTLP values with nulls in their unused fields', () => {
    const unused = { string_value: null, int_value: null, bool_value: null, array_value: null };
    const attributes = [
      { key: 'count', value: { ...unused, int_value: 7 } },
      { key: 'cached', value: { ...unused, bool_value: false } },
    ];
    const [span] = readOne({ data: [{ name: 'run', span_id: 'a', attributes }] }).spans;
    expect(span.attributes).toEqual({ count: 7, cached: false });
  });
});

describe('Langfuse', () => {
  const generation = (more: object) => ({
    observations: [{ id: 'g', traceId: 't', type: 'GENERATION', ...TIMES, ...more }],
  });

  test('observations and scores with no trace beside them', () => {
    const trace = readOne({ ...generation({}), scores: [{ name: 'helpful', value: 0 }] });
    expect(trace).toMatchObject({ id: 't', scores: [{ name: 'helpful', value: 0 }] });
  });

  test('parameters that were turned into text, or that stand for "not set"', () => {
    const modelParameters = {
      max_tokens: -1,
      stop_sequences: '{"arrayValue":{}}',
      parallel_tool_calls: 'false',
      response_format: '{"type":"json_object"}',
    };
    const [call] = callsOf(readOne(generation({ input: [user('Hi.')], modelParameters })));
    expect(call.request.parameters).toEqual({
      parallel_tool_calls: false,
      response_format: { type: 'json_object' },
    });
  });

  test("OpenInference's messages, nested again", () => {
    const tool_calls = [{ tool_call: { id: 'c', function: { name: 'tide', arguments: '{}' } } }];
    const input = [{ message: { role: 'user', contents: [{ message_content: { text: 'Hi.' } }] } }];
    const output = [{ message: { role: 'assistant', tool_calls } }];
    const [call] = callsOf(readOne(generation({ input, output })));
    expect(said(call)).toEqual(['user: Hi.', 'assistant: tide{}']);
  });
});

test('LangSmith: Responses input beside other settings, and usage under its own key', () => {
  const inputs = { input: [user('Hi.')], reasoning: { effort: 'low' } };
  const run = { run_id: 'r', run_type: 'llm', inputs, outputs: assistant('Hello.') };
  const trace = readOne({ ...run, token_usage: { total_tokens: 12 } });
  expect(said(callsOf(trace)[0])).toEqual(['user: Hi.', 'assistant: Hello.']);
  expect(trace.tokens).toBe(12);
});

test('MLflow numbers the spans that share a name, which is no part of a tool name', () => {
  const step = (name: string, type: string, output: unknown) => ({
    name,
    context: { span_id: name, trace_id: 't' },
    attributes: { 'mlflow.spanType': `"${type}"`, 'mlflow.spanOutputs': JSON.stringify(output) },
  });
  const spans = [
    step('chat', 'CHAT_MODEL', asks(['a', 'tide', '{}'], ['b', 'tide', '{}'])),
    ...['tide_1', 'tide_2', 'pier_1'].map((name) => step(name, 'TOOL', 'Low.')),
  ];
  const tools = readOne({ info: {}, data: { spans } }).spans.filter(({ kind }) => kind === 'tool');
  expect(tools.map(({ toolName, toolCallId }) => [toolName, toolCallId])).toEqual([
    ['pier_1', undefined],
    ['tide', 'a'],
    ['tide', 'b'],
  ]);
});
