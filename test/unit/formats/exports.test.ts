// The other ways in which each platform hands out a trace.
import { describe, expect, test } from 'vitest';
import { asks, assistant, callsOf, read, readOne, said, user } from './build';
import { EXAMPLES } from './examples';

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

  test("Strands' blocks, which are JSON text", () => {
    const message = JSON.stringify([{ toolUse: { toolUseId: 'c', name: 'tide', input: {} } }]);
    const input = [user(JSON.stringify([{ text: 'Hi.' }]))];
    const output = { message, finish_reason: 'tool_use' };
    const [call] = callsOf(readOne(generation({ input, output })));
    expect(said(call)).toEqual(['user: Hi.', 'assistant: tide{}']);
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

describe("LangSmith's download of one run", () => {
  const langsmith = { tracing_project: { name: 'harbour' } };
  const question = { type: 'human', content: 'When is low tide?' };
  const answer = { type: 'ai', content: 'At six.' };
  const loop = [
    { type: 'ai', content: [], tool_calls: [{ id: 'c', name: 'tide', args: {} }] },
    { type: 'tool', content: '18:00', tool_call_id: 'c' },
    answer,
  ];

  test('a model call', () => {
    const [call] = callsOf(
      readOne({
        inputs: { messages: [[question]] },
        outputs: { generations: [[{ text: answer.content, message: answer }]] },
        metadata: { ls_model_type: 'chat', ls_model_name: 'small', ls_temperature: 0.2 },
        langsmith,
      }),
    );
    expect(said(call)).toEqual(['user: When is low tide?', 'assistant: At six.']);
    expect(call.request).toMatchObject({ model: 'small', parameters: { temperature: 0.2 } });
  });

  test.each([
    ['a graph', [question, ...loop]],
    ['a node', loop],
  ])('%s', (_, messages) => {
    const { traces, warnings } = read({
      inputs: { messages: [question] },
      outputs: { messages },
      langsmith,
    });
    expect(traces[0].spans.map(({ kind }) => kind)).toEqual(['llm', 'tool', 'llm']);
    expect(callsOf(traces[0])[1].request.messages).toHaveLength(3);
    expect(callsOf(traces[0])[1].replay.reasons.join()).toContain('system prompt');
    expect(warnings.join()).toContain('load_child_runs');
  });
});

test("OpenClaw's session file is read along its last branch", () => {
  const entry = (id: string, parentId: string | null, message: object) => ({
    ...{ type: 'message', id, parentId, timestamp: TIMES.start_time },
    message,
  });
  const call = { type: 'toolCall', id: 'c', name: 'tide', arguments: {} };
  const failure = { toolCallId: 'c', content: [{ type: 'text', text: 'Offline.' }], isError: true };
  const lines = [
    { type: 'session', id: 's', cwd: '/harbour' },
    entry('1', null, user('When is low tide?')),
    entry('2', '1', assistant('An abandoned answer.')),
    entry('3', '1', { ...assistant([call]), usage: { input: 8, output: 2 } }),
    entry('4', '3', { role: 'toolResult', ...failure }),
    { ...entry('5', '4', {}), type: 'compaction' },
    entry('6', '5', assistant('At six.')),
  ];
  const trace = readOne(lines.map((line) => JSON.stringify(line)).join('\n'));
  expect(trace).toMatchObject({ id: 's', tokens: 10 });
  expect(trace.spans).toMatchObject([
    { kind: 'llm' },
    { toolName: 'tide', status: 'error', output: 'Offline.' },
    { output: 'At six.', call: { replay: { historyLost: true } } },
  ]);
});

describe('agentfootprint', () => {
  test('a low score on a stage that is no span goes to the call before it', () => {
    const steps = { 'final/prepare-final#900': { score: 0.2, factors: ['off policy'] } };
    const snapshot = { recorders: [{ name: 'Quality', data: { steps } }] };
    const { spans } = readOne({ ...EXAMPLES.agentfootprint, snapshot });
    expect(spans.findLast(({ kind }) => kind === 'llm' || kind === 'tool')?.scores).toEqual([
      { name: 'quality', value: 0.2, comment: 'off policy' },
    ]);
  });

  test('a snapshot with no events says what to save', () => {
    expect(() => read({ snapshot: { commitLog: [] } })).toThrow('recordRun');
  });
});
