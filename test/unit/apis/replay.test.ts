import { afterEach, describe, expect, test, vi } from 'vitest';
import { applyChange, readRequest } from '../../../src/apis/apply';
import { connect } from '../../../src/apis/connect';
import { DIALECTS } from '../../../src/apis/dialects';
import { endpointFor, endpointFromEnvironment } from '../../../src/apis/endpoints';
import { faultIn } from '../../../src/apis/fault';
import { recordedResponse } from '../../../src/experiment/rerunners/agent/recorded-response';
import { proxyVariablesIn } from '../../../src/proxy/system-proxy';
import { refuses, requestOf, says, serve, serveInTurn, timetable, toolTurn } from './server';
import { createRewriter } from '../../../src/trace/rewrite';

const fine = (api) => ({ body: DIALECTS[api].respond({ role: 'assistant', text: 'Fine.' }, 'm') });
const replace = (text) => ({ replace: [{ text, with: 'Gone.' }] });

async function replay(api, body, { headers = {}, ...experiment } = {}, script = () => fine(api)) {
  const server = await serve(script);
  const options = { replay: { sent: { api, body, headers }, ...experiment } };
  const completion = await connect({ ...server, apiKey: 'mine' }).complete(
    readRequest(DIALECTS[api], body),
    options,
  );
  return { ...server.requests.at(-1)!, ...completion };
}

const thought = (signature, id) => ({
  role: 'assistant',
  content: [
    { type: 'thinking', thinking: 'Hm.', signature },
    { type: 'tool_use', id, name: 'fare', input: {} },
  ],
});
const answer = (id, content) => ({
  role: 'user',
  content: [{ type: 'tool_result', tool_use_id: id, content }],
});
const thinking = {
  model: 'm',
  max_tokens: 9,
  system: 'Sell tickets.',
  messages: [
    { role: 'user', content: 'Fare?' },
    thought('first', 'a'),
    answer('a', 'Early.'),
    thought('second', 'b'),
    answer('b', 'Late.'),
  ],
};

afterEach(() => vi.unstubAllEnvs());

describe('signed reasoning', () => {
  test.each([
    ['Late.', ['first', 'second']],
    ['Early.', ['first']],
    ['Sell tickets.', []],
  ])('goes from both arms after an edit of %s', async (text, kept) => {
    const compared = replace(text);
    for (const change of [compared, {}]) {
      const { raw, adaptations } = await replay('anthropic', thinking, { change, compared });
      expect(raw.match(/first|second/g) ?? []).toEqual(kept);
      expect(adaptations).toHaveLength(kept.length < 2 ? 1 : 0);
    }
  });

  test('takes along the ids that would be refused without it', async () => {
    const call = { type: 'function_call', call_id: 'a', name: 'fare', arguments: '{}' };
    const input = [
      { role: 'user', content: 'Fare?' },
      { type: 'reasoning', encrypted_content: 'x' },
      { ...call, id: 'fc_1' },
    ];
    const { body } = await replay(
      'responses',
      { model: 'm', input },
      { compared: replace('Fare?') },
    );
    expect(body.input).toEqual([input[0], call]);
  });

  test('stays on its part for Gemini, which is said', async () => {
    const called = {
      role: 'model',
      parts: [{ functionCall: { name: 'fare', args: {} }, thoughtSignature: 'x' }],
    };
    const contents = [{ role: 'user', parts: [{ text: 'Fare?' }] }, called];
    const { body, adaptations } = await replay(
      'gemini',
      { model: 'm', contents },
      { change: replace('Fare?') },
    );
    expect([body.contents[1], adaptations]).toEqual([
      called,
      [expect.stringContaining('were kept')],
    ]);
  });

  test('is served from a recording only to the text that was signed', () => {
    const api = DIALECTS.anthropic;
    const at = (time) => readRequest(api, { ...thinking, system: `It is ${time}.` });
    const span = { attributes: {}, call: { request: at('09:00'), reply: at('09:00').messages[2] } };
    const served = (time) =>
      recordedResponse({ api, body: thinking }, at(time), { span, refresh: String } as never);
    expect([served('09:00')?.type, served('09:01')]).toEqual(['message', undefined]);
  });
});

describe('a body from a trace', () => {
  test('chooses no path, key or host', async () => {
    const body = {
      model: '../../files?x=',
      contents: [{ parts: [{ text: 'Hi.' }] }],
      api_base: 'elsewhere',
    };
    const sent = await replay('gemini', body, { headers: { 'X-Goog-Api-Key': 'theirs' } });
    expect(sent.path).toBe('/models/..%2F..%2Ffiles%3Fx%3D:generateContent');
    expect([sent.body, sent.headers['x-goog-api-key']]).toEqual([
      { contents: body.contents },
      'mine',
    ]);
  });

  test('acts through no remote tool server', async () => {
    const sent = await replay('responses', {
      model: 'm',
      input: 'Hi.',
      tools: [{ type: 'mcp', server_label: 'shop' }],
    });
    expect([sent.body.tools, sent.adaptations]).toEqual([
      undefined,
      [expect.stringContaining('Remote tool')],
    ]);
  });

  test('names what a translation loses', async () => {
    const body = {
      ...thinking,
      service_tier: 'auto',
      tools: [{ type: 'web_search_1', name: 'search' }],
    };
    const script = ({ path }) =>
      path === '/messages' ? refuses(404, { message: 'No.' }) : says('Fine.');
    const { adaptations } = await replay('anthropic', body, {}, script as never);
    expect(adaptations.join(' ')).toMatch(
      /translated to the Chat.*without service_tier, web_search_1/,
    );
  });
});

test.each(['anthropic', 'gemini'] as const)(
  'a call without its body is written for %s',
  async (api) => {
    const server = await serveInTurn(fine(api));
    const parameters = { max_tokens: 9, stop: ['END'], logit_bias: { 1: 2 } };
    const request = requestOf({
      api,
      messages: [{ role: 'system', text: 'Be brief.' }, ...toolTurn()],
      tools: [timetable],
      parameters,
    });
    const { reply, adaptations } = await connect(server).complete(request);
    const read = readRequest(DIALECTS[api], server.requests[0].body);
    expect(read).toMatchObject({
      tools: [timetable],
      parameters: { max_tokens: 9, stop: ['END'] },
    });
    expect(read.messages.map(({ role }) => role)).toEqual(['system', 'user', 'assistant', 'tool']);
    expect([reply.text, adaptations]).toEqual(['Fine.', [expect.stringContaining('logit_bias')]]);
  },
);

test.each([
  [{ to: 'start' }, 'Two.\nOne. Three.'],
  [{ to: 'end' }, 'One. Three.\nTwo.'],
  [{ before: 'One.' }, 'Two. One. Three.'],
  [{ after: 'Absent.' }, 'One. Two. Three.'],
])('a text moves %o', (place, text) => {
  const given = requestOf({ messages: [{ role: 'user', text: 'One. Two. Three.' }] });
  expect(
    applyChange(given, { move: [{ text: 'Two.', ...place }] } as never).request.messages[0].text,
  ).toBe(text);
});

test('a parameter is unset by null, and one that already holds is not applied', () => {
  const given = requestOf({ parameters: { temperature: 1 } });
  expect(applyChange(given, { parameters: { temperature: null } }).request.parameters).toEqual({});
  expect(applyChange(given, { parameters: { temperature: 1 } }).applied).toBe(false);
});

test("an endpoint from OpenAI's variables gets no call of another provider", () => {
  for (const name of ['API_KEY', 'BASE_URL', 'API_URL', 'API_BASE'])
    vi.stubEnv(`ANTHROPIC_${name}`, undefined);
  const inferred = { baseUrl: 'http://127.0.0.1:1/v1', apiKey: 'openai', isInferred: true };
  const call = { api: 'anthropic', model: 'm' } as const;
  expect(() => endpointFor(call, inferred)).toThrow('Set ANTHROPIC_API_KEY');
  vi.stubEnv('ANTHROPIC_API_KEY', 'own');
  vi.stubEnv('ANTHROPIC_BASE_URL', 'http://127.0.0.1:2');
  expect(endpointFor(call, inferred)).toMatchObject({
    baseUrl: 'http://127.0.0.1:2/v1',
    apiKey: 'own',
  });
  expect(endpointFor({ ...call, api: 'chat' }, inferred)).toEqual(inferred);

  for (const name of ['API_KEY', 'BASE_URL', 'API_BASE']) vi.stubEnv(`OPENAI_${name}`, undefined);
  const anthropics = endpointFromEnvironment({})!;
  expect(endpointFor(call, anthropics).apiKey).toBe('own');
  expect(() => endpointFor({ ...call, api: 'chat' }, anthropics)).toThrow('Set OPENAI_API_KEY');
});

test('a missing item is no sign that the Responses API is missing', async () => {
  const server = await serveInTurn(refuses(404, { message: "Item with id 'msg_1' not found." }));
  await expect(connect(server).complete(requestOf({ api: 'responses' }))).rejects.toThrow('msg_1');
  expect(server.requests.map(({ path }) => path)).toEqual(['/responses']);
});

test('the answer that follows a commentary is read', async () => {
  const said = (phase, text) => ({
    type: 'message',
    role: 'assistant',
    phase,
    content: [{ type: 'output_text', text }],
  });
  const server = await serveInTurn({
    body: { output: [said('commentary', 'Checking.'), said('final_answer', 'Nine.')] },
  });
  expect((await connect(server).complete(requestOf({ api: 'responses' }))).reply.text).toContain(
    'Nine.',
  );
});

test('rate limits are read for what they are', async () => {
  const body = { error: { code: 429, details: [{ retryDelay: '39s' }] } };
  expect(
    faultIn({ status: 429, headers: new Headers(), text: JSON.stringify(body) }, body)?.waitMs,
  ).toBe(39_000);
  const server = await serveInTurn(refuses(413, { message: 'Over 6000 tokens per minute (TPM)' }));
  await expect(connect(server).complete(requestOf())).rejects.toThrow(
    /a minute.*Raise that rate limit/,
  );
});

test.each([
  '  ExceptionsList : <array> {\n    0 : *.corp\n  }\n  HTTPSEnable : 1\n  HTTPSPort : 80\n  HTTPSProxy : gate\n',
  '  ProxyEnable    REG_DWORD    0x1\r\n  ProxyServer    REG_SZ    ftp=old:21;https=gate:80\r\n  ProxyOverride    REG_SZ    *.corp;<local>\r\n',
])("the system's proxy becomes variables, unless it is off", (listing) => {
  expect(proxyVariablesIn(listing)).toEqual({ HTTPS_PROXY: 'http://gate:80', NO_PROXY: '.corp' });
  expect(proxyVariablesIn(listing.replace(/1(?=\r?\n)/, '0'))).toEqual({});
});

describe('a replay differs from its control by the Change alone', () => {
  const asked = { model: 'm', messages: [{ role: 'user', content: 'Fare?' }] };
  const replayOn = (server, api, body, change = {}) =>
    connect(server).complete(readRequest(DIALECTS[api], body), {
      replay: { sent: { api, body }, change },
    });

  test('although the Change conflicts with a recorded setting', async () => {
    const body = { ...asked, max_tokens: 2000, thinking: { type: 'enabled', budget_tokens: 1024 } };
    const message = '`temperature` may only be set to 1 when thinking is enabled.';
    const server = await serve(({ body }) =>
      body.thinking && 'temperature' in body ? refuses(400, { message }) : fine('anthropic'),
    );
    const colder = { parameters: { temperature: 0 } };
    await expect(replayOn(server, 'anthropic', body, colder)).rejects.toThrow(message);
    await replayOn(server, 'anthropic', body);
    expect(server.requests.at(-1).body).toEqual(body);
  });

  test("although the judge's kind of response format was refused", async () => {
    const server = await serve(({ body }) =>
      body.response_format?.type === 'json_schema'
        ? refuses(400, { message: 'This response_format type is unavailable now' })
        : fine('chat'),
    );
    await connect(server).complete(requestOf({ model: 'm' }), { jsonSchema: { type: 'object' } });
    const body = { ...asked, response_format: { type: 'json_object' } };
    expect((await replayOn(server, 'chat', body)).adaptations).toEqual([]);
    expect(server.requests.at(-1).body).toEqual(body);
  });

  test('although a gateway answers 404 in the middle of a proof', async () => {
    const server = await serveInTurn(
      fine('responses'),
      { status: 404, body: 'No route' },
      fine('chat'),
    );
    const body = { model: 'm', input: 'Fare?' };
    await replayOn(server, 'responses', body);
    await expect(replayOn(server, 'responses', body)).rejects.toThrow('404');
    expect(server.requests.map(({ path }) => path)).toEqual(['/responses', '/responses']);
  });

  const flat = (name) => ({ type: 'function', name });
  const nested = (name) => ({ type: 'function', function: { name } });
  test.each([
    [
      'responses',
      (all, allowed) => ({
        input: 'Fare?',
        tools: all.map(flat),
        tool_choice: { type: 'allowed_tools', mode: 'required', tools: allowed.map(flat) },
      }),
    ],
    [
      'chat',
      (all, allowed) => ({
        ...asked,
        tools: all.map(nested),
        tool_choice: {
          type: 'allowed_tools',
          allowed_tools: { mode: 'required', tools: allowed.map(nested) },
        },
      }),
    ],
    [
      'gemini',
      (all, allowed) => ({
        contents: [{ role: 'user', parts: [{ text: 'Fare?' }] }],
        tools: [{ functionDeclarations: all.map((name) => ({ name })) }],
        toolConfig: { functionCallingConfig: { mode: 'ANY', allowedFunctionNames: allowed } },
      }),
    ],
  ])('when one of the tools that %s allows is withdrawn', (api, bodyWith) => {
    const editor = {
      ...createRewriter({}),
      tool: (one) => (one.name === 'fare' ? undefined : one),
    };
    const edited = DIALECTS[api].edit(
      bodyWith(['fare', 'seat', 'refund'], ['fare', 'seat']),
      editor,
    );
    expect(edited).toEqual(bodyWith(['seat', 'refund'], ['seat']));
  });
});

test.each(['abort', 'insufficient_system_resource'])(
  'a reply that ends in %s is no outcome',
  async (finish) => {
    const server = await serveInTurn(says('Your fee is', { finish }));
    await expect(connect(server).complete(requestOf())).rejects.toMatchObject({ kind: 'attempt' });
  },
);
