// One exchange, written in every message shape and vocabulary, must read the same.
import { expect, test } from 'vitest';
import { readWireReply, readWireRequest } from '../../../src/formats/wire';
import {
  asks,
  assistant,
  callsOf,
  chat,
  otlp,
  pairs,
  readOne,
  result,
  said,
  span,
  user,
} from './build';

const [RULE, ASK, STOCK, ANSWER] = ['Be brief.', 'Any tyres?', '4 left', 'Yes, four.'];
const EXCHANGE = [
  `system: ${RULE}`,
  `user: ${ASK}`,
  'assistant: stock{"item":"tyre"}',
  `tool: ${STOCK}`,
  `assistant: ${ANSWER}`,
];
const args = { item: 'tyre' };
const json = JSON.stringify(args);
const schema = { type: 'object' };
const system = { role: 'system', content: RULE };
const text = (words: string) => [{ type: 'text', text: words }];
const chatTools = [{ type: 'function', function: { name: 'stock', parameters: schema } }];
const history = [system, user(ASK), asks(['c1', 'stock', json]), result('c1', STOCK)];
const lc = (name: string, kwargs: object) => ({
  lc: 1,
  type: 'constructor',
  id: ['langchain', name],
  kwargs,
});
const event = (name: string, attributes: object) => ({ name, attributes: pairs(attributes) });
const log = (eventName: string, body: object) => ({
  spanId: 'call',
  eventName,
  body: { kvlistValue: { values: pairs(body) } },
});
const one = (attributes: object, more = {}) => otlp(span('call', 0, attributes, more));

const chatBody = { model: 'm', messages: history, tools: chatTools };
const chatResponse = {
  choices: [{ message: assistant(ANSWER), finish_reason: 'stop' }],
  usage: { prompt_tokens: 9, completion_tokens: 3 },
};
const responsesBody = {
  model: 'm',
  instructions: RULE,
  input: [
    user([{ type: 'input_text', text: ASK }]),
    { type: 'reasoning', id: 'r1', summary: [], encrypted_content: 'sealed' },
    { type: 'function_call', id: 'f1', call_id: 'c1', name: 'stock', arguments: json },
    { type: 'function_call_output', call_id: 'c1', output: STOCK },
  ],
  tools: [{ type: 'function', name: 'stock', parameters: schema }],
};
const responsesResponse = {
  object: 'response',
  status: 'completed',
  output: [{ type: 'message', ...assistant([{ type: 'output_text', text: ANSWER }]) }],
  usage: { input_tokens: 9, output_tokens: 3 },
};
const anthropicBody = {
  model: 'm',
  system: text(RULE),
  messages: [
    user(ASK),
    assistant([
      { type: 'thinking', thinking: 'Hm.', signature: 's' },
      { type: 'tool_use', id: 'c1', name: 'stock', input: args },
    ]),
    user([{ type: 'tool_result', tool_use_id: 'c1', content: text(STOCK) }]),
  ],
  tools: [{ name: 'stock', input_schema: schema }],
};
const anthropicResponse = {
  type: 'message',
  ...assistant(text(ANSWER)),
  stop_reason: 'end_turn',
  usage: {
    input_tokens: 2,
    cache_creation_input_tokens: 0,
    cache_read_input_tokens: 7,
    output_tokens: 3,
  },
};
const geminiBody = {
  config: {
    system_instruction: RULE,
    tools: [{ function_declarations: [{ name: 'stock', parameters: { type: 'OBJECT' } }] }],
  },
  contents: [
    { parts: [{ text: ASK }] },
    { role: 'model', parts: [{ function_call: { name: 'stock', args } }] },
    { role: 'user', parts: [{ function_response: { name: 'stock', response: STOCK } }] },
  ],
};
const indexed = (prefix: string, items: object[]) =>
  Object.fromEntries(
    items.flatMap((item, n) =>
      Object.entries(item).map(([key, value]) => [
        `${prefix.replace('N', String(n))}.${key}`,
        value,
      ]),
    ),
  );

const FILES = {
  'a chat transcript': { ...chatBody, messages: [...history, assistant(ANSWER)] },
  'a chat request and response': { request: chatBody, response: chatResponse },
  'a Responses request and response': {
    responses_create_params: responsesBody,
    response: responsesResponse,
  },
  'an Anthropic request and response': { request: anthropicBody, response: anthropicResponse },
  'Google ADK': one({
    'gcp.vertex.agent.llm_request': geminiBody,
    'gcp.vertex.agent.llm_response': { content: { role: 'model', parts: [{ text: ANSWER }] } },
  }),
  'GenAI messages': one(
    chat(
      [
        { role: 'user', parts: [{ type: 'text', content: ASK }] },
        {
          role: 'assistant',
          parts: [{ type: 'tool_call', id: 'c1', name: 'stock', arguments: args }],
        },
        { role: 'tool', parts: [{ type: 'tool_call_response', id: 'c1', response: STOCK }] },
      ],
      { role: 'assistant', parts: [{ type: 'text', content: ANSWER }] },
      {
        'gen_ai.system_instructions': [{ type: 'text', content: RULE }],
        'gen_ai.tool.definitions': chatTools,
      },
    ),
  ),
  'GenAI, indexed': one({
    ...indexed('gen_ai.prompt.N', [
      system,
      user(ASK),
      {
        role: 'unknown',
        'tool_calls.0.id': 'c1',
        'tool_calls.0.name': 'stock',
        'tool_calls.0.arguments': json,
      },
      result('c1', STOCK),
    ]),
    ...indexed('gen_ai.completion.N', [assistant(ANSWER)]),
    ...indexed('llm.request.functions.N', [{ name: 'stock', parameters: schema }]),
  }),
  'GenAI events with Bedrock blocks': one(
    {
      'gen_ai.operation.name': 'chat',
      'gen_ai.tool.definitions': [{ name: 'stock', inputSchema: { json: schema } }],
    },
    {
      events: [
        event('gen_ai.system.message', { content: RULE }),
        event('gen_ai.user.message', { content: [{ text: ASK }] }),
        event('gen_ai.assistant.message', {
          content: [{ toolUse: { toolUseId: 'c1', name: 'stock', input: args } }],
        }),
        event('gen_ai.tool.message', {
          content: [{ toolResult: { toolUseId: 'c1', content: [{ text: STOCK }] } }],
        }),
        event('gen_ai.choice', { message: [{ text: ANSWER }] }),
      ],
    },
  ),
  'GenAI events as log records': [
    one({ 'gen_ai.operation.name': 'chat', 'gen_ai.tool.definitions': chatTools }),
    {
      resourceLogs: [
        {
          scopeLogs: [
            {
              logRecords: [
                ...history.map(({ role, ...body }) => log(`gen_ai.${role}.message`, body)),
                log('gen_ai.choice', { finish_reason: 'stop', message: assistant(ANSWER) }),
              ],
            },
          ],
        },
      ],
    },
  ],
  'OpenInference, with the tool as a role': one({
    'openinference.span.kind': 'LLM',
    ...indexed('llm.input_messages.N.message', [
      system,
      {
        role: 'user',
        'contents.0.message_content.type': 'text',
        'contents.0.message_content.text': ASK,
      },
      {
        role: 'assistant',
        'tool_calls.0.tool_call.function.name': 'stock',
        'tool_calls.0.tool_call.function.arguments': json,
      },
      { role: 'stock', content: STOCK },
    ]),
    ...indexed('llm.output_messages.N.message', [assistant(ANSWER)]),
    'llm.tools.0.tool.json_schema': chatTools[0],
  }),
  "Culprit's own recording": one({
    'openinference.span.kind': 'LLM',
    'culprit.api': 'anthropic',
    'input.value': anthropicBody,
    'output.value': anthropicResponse,
  }),
  'the Vercel AI SDK': one({
    'ai.operationId': 'ai.streamText.doStream',
    'ai.prompt.messages': [
      system,
      user(text(ASK)),
      assistant([{ type: 'tool-call', toolCallId: 'c1', toolName: 'stock', input: args }]),
      {
        role: 'tool',
        content: [
          { type: 'tool-result', toolCallId: 'c1', output: { type: 'text', value: STOCK } },
        ],
      },
    ],
    'ai.prompt.tools': [JSON.stringify({ name: 'stock', inputSchema: schema })],
    'ai.response.text': ANSWER,
  }),
  'LangChain in LangSmith': {
    id: 'r',
    run_type: 'llm',
    inputs: {
      messages: [
        [
          lc('SystemMessage', { content: RULE }),
          { type: 'human', data: { content: ASK } },
          lc('AIMessageChunk', { content: '', tool_calls: [{ id: 'c1', name: 'stock', args }] }),
          { type: 'tool', content: STOCK, tool_call_id: 'c1' },
        ],
      ],
    },
    outputs: { generations: [[{ text: ANSWER }]] },
    extra: { invocation_params: { tools: chatTools } },
  },
  'LangChain in Langfuse': {
    type: 'GENERATION',
    id: 'o',
    startTime: '2025-03-01 10:00:00+00:00',
    input: JSON.stringify([...history, { role: 'tool', content: chatTools[0] }]),
    output: ANSWER,
  },
  'a response span of the Agents SDK': {
    object: 'trace.span',
    id: 's',
    span_data: {
      type: 'response',
      input: responsesBody.input,
      response: { ...responsesResponse, instructions: RULE, tools: responsesBody.tools },
    },
  },
};

test.each(Object.entries(FILES))('reads %s', (_, file) => {
  const call = callsOf(readOne(file)).at(-1)!;
  const [, , asked, answered] = call.request.messages;
  expect(said(call)).toEqual(EXCHANGE);
  expect(answered).toMatchObject({ name: 'stock', toolCallId: asked.toolCalls?.[0].id });
  expect(answered.toolCallId).toBeTruthy();
  expect(call.request.tools).toEqual([{ name: 'stock', parameters: schema }]);
  expect(call.replay).toEqual({ fidelity: 'exact', reasons: [] });
});

test.each([
  ['chat', chatBody, chatResponse],
  ['responses', responsesBody, responsesResponse],
  ['anthropic', anthropicBody, anthropicResponse],
] as const)('reads the %s API on the wire', (api, body, response) => {
  const [request, { reply, ...rest }] = [readWireRequest(api, body), readWireReply(api, response)];
  expect(said({ request, reply, replay: { fidelity: 'exact', reasons: [] } })).toEqual(EXCHANGE);
  expect(request).toMatchObject({ api, model: 'm' });
  expect(request.messages[2].providerBlocks?.length).toBe(api === 'chat' ? undefined : 1);
  expect(rest).toEqual({ finishReason: 'stop', tokens: { input: 9, output: 3, total: 12 } });
  expect(readWireReply(api, { error: { message: 'Overloaded' } }).reply).toBeUndefined();
});

test('gives parameters their Chat Completions names, and leaves the rest behind', () => {
  const body = {
    input: 'Hi',
    max_output_tokens: 50,
    reasoning: { effort: 'low' },
    tool_choice: { type: 'function', name: 'stock' },
    text: { format: { type: 'json_schema', name: 'a', schema } },
    api_key: 'secret',
  };
  expect(readWireRequest('responses', body).parameters).toEqual({
    max_tokens: 50,
    reasoning_effort: 'low',
    tool_choice: { type: 'function', function: { name: 'stock' } },
    response_format: { type: 'json_schema', json_schema: { name: 'a', schema } },
  });
});

test('keeps images apart from text', () => {
  const data = 'QUJD'.repeat(8);
  const parts = [
    { type: 'image_url', image_url: { url: `data:image/png;base64,${data}` } },
    { type: 'image', source: { type: 'base64', media_type: 'image/png', data } },
    { inlineData: { mimeType: 'image/png', data } },
  ];
  const [message] = readWireRequest('chat', {
    messages: [user([...text('Look.'), ...parts])],
  }).messages;
  const image = { kind: 'image', url: `data:image/png;base64,${data}` };
  expect(message).toEqual({ role: 'user', text: 'Look.', attachments: [image, image, image] });
});
