// How frameworks spell messages, tools and documents, whichever platform carried them.
import { describe, expect, test } from 'vitest';
import { asks, assistant, callsOf, chat, otlp, readOne, said, span, user } from './build';

const inference = (kind: string, input: unknown, output: unknown, more: object = {}) => ({
  'openinference.span.kind': kind,
  'input.value': input,
  'output.value': output,
  ...more,
});
const callOf = (input: unknown, output: unknown) =>
  callsOf(readOne(otlp(span('call', 0, inference('LLM', input, output)))))[0];
const spansOf = (...spans: object[]) => readOne(otlp(...spans)).spans;

const QUESTION = 'Is the ferry on time?';
const LOOP = [`user: ${QUESTION}`, 'assistant: ferry{"pier":4}', 'tool: Late.', 'assistant: No.'];
const FERRY = { id: 'c1', type: 'function', function: { name: 'ferry', arguments: '{"pier":4}' } };
const event = (role: string, body: object) => ({
  role,
  'gen_ai.event.content': JSON.stringify(body),
});

describe('a tool loop', () => {
  const origin = { id: 'c1', tool_name: 'ferry', arguments: { pier: 4 } };
  const block = { tool_call_id: 'c1', tool_name: 'ferry', tool_kwargs: { pier: 4 } };
  test.each([
    [
      'AutoGen',
      [
        { type: 'UserMessage', content: QUESTION, source: 'user' },
        { type: 'AssistantMessage', content: [{ id: 'c1', ...FERRY.function }] },
        { type: 'FunctionExecutionResultMessage', content: [{ call_id: 'c1', content: 'Late.' }] },
      ],
      { finish_reason: 'stop', content: 'No.', usage: { prompt_tokens: 9 } },
    ],
    [
      'Haystack',
      [
        user([{ text: QUESTION }]),
        assistant([{ tool_call: origin }]),
        { role: 'tool', content: [{ tool_call_result: { result: 'Late.', origin } }] },
      ],
      { replies: [assistant([{ text: 'No.' }])] },
    ],
    [
      'LlamaIndex',
      [
        { role: 'user', blocks: [{ block_type: 'text', text: QUESTION }] },
        { role: 'assistant', blocks: [{ block_type: 'tool_call', ...block }] },
        {
          role: 'tool',
          blocks: [{ block_type: 'text', text: 'Late.' }],
          additional_kwargs: { tool_call_id: 'c1' },
        },
      ],
      'assistant: No.',
    ],
    [
      'Semantic Kernel',
      [
        event('user', user(QUESTION)),
        event('assistant', { role: 'Assistant', tool_calls: [FERRY] }),
        event('tool', { content: 'Late.', tool_call_id: 'c1' }),
      ],
      { 'gen_ai.event.content': JSON.stringify({ index: 0, message: assistant('No.') }) },
    ],
    [
      'Microsoft Agent Framework',
      [
        user(QUESTION),
        assistant([{ type: 'tool_call', id: ['run', 'c1'], ...FERRY.function }]),
        user([{ type: 'tool_call_response', id: ['run', 'c1'], response: 'Late.' }]),
      ],
      'No.',
    ],
    [
      'Koog',
      [
        user(QUESTION),
        { role: 'tool', content: JSON.stringify([FERRY]) },
        { role: 'tool', content: 'Late.' },
      ],
      'No.',
    ],
    ['DSPy', [user(QUESTION), asks(['c1', 'ferry', { pier: 4 }]), toolSays('Late.')], ['No.']],
  ])('of %s', (_, messages, output) => {
    const call = callOf({ messages }, output);
    expect(said(call)).toEqual(LOOP);
    expect(call.request.messages[2].toolCallId).toBe('c1');
  });
});

function toolSays(content: string) {
  return { role: 'tool', tool_call_id: 'c1', content };
}

test('smolagents sends its observations as the user, and no tool call is made up', () => {
  const first = [user('Add 2 and 3.')];
  const code = assistant('print(2 + 3)');
  const second = [...first, code, { role: 'tool-response', content: 'Observation: 5' }];
  const run = otlp(span('a', 0, chat(first, code)), span('b', 2, chat(second, assistant('5'))));
  const [, call] = callsOf(readOne(run));
  expect(said(call).slice(1, 3)).toEqual(['assistant: print(2 + 3)', 'user: Observation: 5']);
  expect(call.replay.fidelity).toBe('exact');
});

test("Gemini's contents may be a list of plain parts", () => {
  const call = callOf({ model: 'gemini', contents: ['Read the sign.', { text: 'STOP' }] }, 'Stop.');
  expect(said(call)).toEqual(['user: Read the sign.\nSTOP', 'assistant: Stop.']);
});

test.each([
  [{ contents: [`parts=[Part(text='${QUESTION}')] role='user'`] }],
  [{ contents: QUESTION, config: "system_instruction='Be brief.'" }],
])('a Gemini request that holds reprs gives way to the indexed messages', (body) => {
  const attributes = inference('LLM', { model: 'gemini', ...body }, 'No.', {
    'llm.input_messages.0.message.role': 'system',
    'llm.input_messages.0.message.content': 'Be brief.',
    'llm.input_messages.1.message.role': 'user',
    'llm.input_messages.1.message.content': QUESTION,
  });
  const [{ input }] = spansOf(span('call', 0, attributes));
  expect(input).toMatchObject([{ text: 'Be brief.' }, { text: QUESTION }]);
});

test('a Responses reply supplies the instructions and tools that the input left out', () => {
  const { request } = callOf([user(QUESTION)], {
    id: 'resp_1',
    object: 'response',
    instructions: 'Be brief.',
    tools: [{ type: 'function', name: 'ferry', parameters: { type: 'object' } }],
    output: [{ type: 'message', ...assistant([{ type: 'output_text', text: 'No.' }]) }],
  });
  expect(request.messages.map(({ text }) => text)).toEqual(['Be brief.', QUESTION]);
  expect(request.tools.map(({ name }) => name)).toEqual(['ferry']);
});

test("Pydantic AI's request parameters hold its tools", () => {
  const tool = (name: string) => [{ name, parameters_json_schema: { type: 'object' } }];
  const model_request_parameters = { function_tools: tool('ferry'), output_tools: tool('final') };
  const attributes = chat([user(QUESTION)], assistant('No.'), { model_request_parameters });
  const [{ call }] = spansOf(span('call', 0, attributes));
  expect(call?.request.tools.map(({ name }) => name)).toEqual(['ferry', 'final']);
});

describe('hidden content is never called exact', () => {
  const hidden = '__REDACTED__';
  test.each([
    [inference('LLM', hidden, hidden), 'none'],
    [chat([{ role: 'user', parts: [{ type: 'text' }] }], assistant('')), 'none'],
    [
      inference('LLM', null, 'No.', {
        'llm.input_messages.0.message.role': 'user',
        'llm.input_messages.0.message.content': hidden,
      }),
      'approximate',
    ],
  ])('%#', (attributes, fidelity) => {
    expect(spansOf(span('call', 0, attributes))[0].call?.replay.fidelity).toBe(fidelity);
  });
});

describe('kinds', () => {
  test.each([
    ['chat.completions gpt', { 'gen_ai.operation.name': 'chat.streaming_completions' }, 'llm'],
    ['OpenAI._prepare_chat_with_tools', inference('LLM', { tools: [] }, {}), 'other'],
    ['RunnableAssign<agent_scratchpad>', inference('AGENT', 'in', 'out'), 'other'],
    ['AgentExecutor', inference('AGENT', 'in', 'out'), 'agent'],
  ])('%s', (name, attributes, kind) => {
    expect(spansOf(span(name, 0, attributes))[0].kind).toBe(kind);
  });

  test("Haystack's components", () => {
    const component = (type: string, input: object, output: object) => ({
      'haystack.component.name': type.toLowerCase(),
      'haystack.component.type': type,
      'haystack.component.input': input,
      'haystack.component.output': output,
    });
    const [retriever, generator] = spansOf(
      span('a', 0, component('BM25Retriever', {}, { documents: [{ content: 'Fog today.' }] })),
      span('b', 2, component('OpenAIGenerator', { prompt: QUESTION }, { replies: ['No.'] })),
    );
    expect(retriever).toMatchObject({ name: 'bm25retriever', documents: [{ text: 'Fog today.' }] });
    expect(generator).toMatchObject({ input: [{ text: QUESTION }], output: 'No.' });
  });

  test("Mastra's steps", () => {
    const attributes = {
      'mastra.span.type': 'workflow_step',
      'mastra.workflow_step.input': { pier: 4 },
      'mastra.workflow_step.output': 'Late.',
    };
    expect(spansOf(span('a', 0, attributes))).toMatchObject([
      { input: { pier: 4 }, output: 'Late.' },
    ]);
  });
});

describe('tool spans', () => {
  const tool = (input: unknown, output: unknown) =>
    inference('TOOL', input, output, { 'tool.name': 'ferry' });
  const inside = { parentSpanId: 'outer' };

  test('one call that two layers record is one tool span', () => {
    const spans = spansOf(
      span('outer', 0, tool({ pier: 4 }, null), { lasts: 3 }),
      span('inner', 1, tool({ pier: 4 }, 'Late.'), inside),
    );
    expect(spans).toMatchObject([{ kind: 'tool', output: 'Late.' }, { kind: 'other' }]);
  });

  test('a tool that calls itself with other arguments is two', () => {
    const spans = spansOf(
      span('outer', 0, tool({ pier: 4 }, 'Late.'), { lasts: 3 }),
      span('inner', 1, tool({ pier: 5 }, 'Late.'), inside),
    );
    expect(spans.map(({ kind }) => kind)).toEqual(['tool', 'tool']);
  });

  test("a wrapper's parameters and a message's repr are taken off", () => {
    const input = { args: [], sanitize_inputs_outputs: true, kwargs: { pier: 4 } };
    const output = { output: `content='It\\'s late.' name='ferry' tool_call_id='c1'` };
    expect(spansOf(span('a', 0, tool(input, output)))).toMatchObject([
      { input: { pier: 4 }, output: "It's late.", toolCallId: 'c1' },
    ]);
  });
});

describe('documents that were written as reprs', () => {
  test('give way to their text, on the inner retriever too', () => {
    const retriever = (more = {}) =>
      inference('RETRIEVER', 'fog', ['<NodeWithScore(node=TextNode(id_=n1), score=0.5)>'], more);
    const spans = spansOf(
      span('outer', 0, retriever({ 'retrieval.documents.0.document.content': 'Fog today.' })),
      span('inner', 0, retriever(), { parentSpanId: 'outer' }),
    );
    expect(spans.map(({ output }) => output)).toEqual([['Fog today.'], ['Fog today.']]);
  });

  test('are read where they hold it', () => {
    const output = { documents: ["page_content='Fog today.' metadata={'page': 2}"] };
    const [{ documents }] = spansOf(span('a', 0, inference('RETRIEVER', 'fog', output)));
    expect(documents).toEqual([{ text: 'Fog today.' }]);
  });
});
