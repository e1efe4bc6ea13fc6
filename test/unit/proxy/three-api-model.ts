// A scripted model that speaks all three APIs. It shares no code with the proxy, whose reading and
// writing of these formats it is there to check.
import { once } from 'node:events';
import http from 'node:http';
import type { AddressInfo } from 'node:net';
import { text as readText } from 'node:stream/consumers';

export interface Seen {
  /** Every string of the request, with the history that it names. */
  prompt: string;
  /** How many tool results it holds. */
  results: number;
}
export type Reply = { text: string } | { tool: string; args?: object };
type Turn = { id: number; text?: string; tool?: string; args: string; usage: [number, number] };
type Body = Record<string, never>;

const inPieces = (text = '') => text.match(/.{1,5}/gs) ?? [];
const named = (events: { type: string }[]) =>
  events.map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`);

function chat({ id, text, tool, args, usage: [input, output] }: Turn, body: Body) {
  const head = { id: `chatcmpl-${id}`, created: 1, model: body.model };
  const usage = { prompt_tokens: input, completion_tokens: output, total_tokens: input + output };
  const call = { id: `call_${id}`, type: 'function', function: { name: tool, arguments: args } };
  const message = { role: 'assistant', content: text ?? null, tool_calls: tool && [call] };
  const finish_reason = tool ? 'tool_calls' : 'stop';
  const begun = { ...call, index: 0, function: { name: tool, arguments: '' } };
  const deltas = tool
    ? [begun, ...inPieces(args).map((part) => ({ index: 0, function: { arguments: part } }))].map(
        (part) => ({ tool_calls: [part] }),
      )
    : inPieces(text).map((content) => ({ content }));
  const options: { include_usage?: boolean } = body.stream_options ?? {};
  const chunks = [
    ...[{ role: 'assistant' }, ...deltas].map((delta) => ({ choices: [{ index: 0, delta }] })),
    { choices: [{ index: 0, delta: {}, finish_reason }] },
    ...(options.include_usage ? [{ choices: [], usage }] : []),
  ].map((chunk) => JSON.stringify({ ...head, object: 'chat.completion.chunk', ...chunk }));
  const choices = [{ index: 0, message, finish_reason }];
  return {
    whole: { ...head, object: 'chat.completion', choices, usage },
    events: [...chunks, '[DONE]'].map((data) => `data: ${data}\n\n`),
  };
}

function responses({ id, text, tool, args, usage: [input, output] }: Turn, body: Body) {
  const part = { type: 'output_text', text, annotations: [] };
  const item = tool
    ? { type: 'function_call', id: `fc_${id}`, call_id: `call_${id}`, name: tool, arguments: args }
    : { type: 'message', id: `msg_${id}`, role: 'assistant', content: [part] };
  const done = { ...item, status: 'completed' };
  const usage = {
    input_tokens: input,
    output_tokens: output,
    total_tokens: input + output,
    input_tokens_details: { cached_tokens: 0 },
    output_tokens_details: { reasoning_tokens: 0 },
  };
  const head = { id: `resp_${id}`, object: 'response', created_at: 1, model: body.model };
  const whole = { ...head, status: 'completed', output: [done], usage };
  const place = { item_id: item.id, output_index: 0, content_index: 0 };
  const empty = { ...item, status: 'in_progress', ...(tool ? { arguments: '' } : { content: [] }) };
  const type = `response.${tool ? 'function_call_arguments' : 'output_text'}.delta`;
  const events = [
    { type: 'response.created', response: { ...head, status: 'in_progress', output: [] } },
    { type: 'response.output_item.added', output_index: 0, item: empty },
    ...(tool
      ? []
      : [{ type: 'response.content_part.added', ...place, part: { ...part, text: '' } }]),
    ...inPieces(text ?? args).map((delta) => ({ type, ...place, delta })),
    { type: 'response.output_item.done', output_index: 0, item: done },
    { type: 'response.completed', response: whole },
  ];
  return { whole, events: named(events.map((one, at) => ({ ...one, sequence_number: at }))) };
}

function anthropic({ id, text, tool, args, usage: [input, output] }: Turn, body: Body) {
  const head = { id: `msg_${id}`, type: 'message', role: 'assistant', model: body.model };
  const thought = { type: 'thinking', thinking: 'Let me see.', signature: `signed-${id}` };
  const call = { type: 'tool_use', id: `toolu_${id}`, name: tool, input: JSON.parse(args) };
  const end = { stop_reason: tool ? 'tool_use' : 'end_turn', stop_sequence: null };
  const block = (index: number, content_block: object, deltas: object[]) => [
    { type: 'content_block_start', index, content_block },
    ...deltas.map((delta) => ({ type: 'content_block_delta', index, delta })),
    { type: 'content_block_stop', index },
  ];
  const deltas = tool
    ? inPieces(args).map((partial_json) => ({ type: 'input_json_delta', partial_json }))
    : inPieces(text).map((part) => ({ type: 'text_delta', text: part }));
  const begun = { ...head, content: [], usage: { input_tokens: input, output_tokens: 1 } };
  const events = [
    { type: 'message_start', message: begun },
    { type: 'ping' },
    ...block(0, { type: 'thinking', thinking: '', signature: '' }, [
      ...inPieces(thought.thinking).map((thinking) => ({ type: 'thinking_delta', thinking })),
      { type: 'signature_delta', signature: thought.signature },
    ]),
    ...block(1, tool ? { ...call, input: {} } : { type: 'text', text: '' }, deltas),
    { type: 'message_delta', delta: end, usage: { output_tokens: output } },
    { type: 'message_stop' },
  ];
  const content = [thought, tool ? call : { type: 'text', text }];
  const usage = { input_tokens: input, output_tokens: output };
  return { whole: { ...head, content, ...end, usage }, events: named(events) };
}

const APIS = new Map<string | undefined, typeof chat | typeof responses | typeof anthropic>([
  ['/v1/chat/completions', chat],
  ['/v1/responses', responses],
  ['/v1/messages', anthropic],
]);
const RESULT = /"role": ?"tool"|"(tool_result|function_call_output)"/g;
/** What real endpoints refuse, and a careless edit would send. */
const INVALID =
  /"(tools|messages|input)": ?\[\]|"role": ?"user", ?"content": ?(""|\[\])|"text": ?""/;

export async function startThreeApiModel(script: (seen: Seen) => Reply) {
  const requests: { body: Body; text: string; headers: http.IncomingHttpHeaders }[] = [];
  const stored = new Map<string | undefined, string>();
  async function serve(request: http.IncomingMessage, response: http.ServerResponse) {
    const api = APIS.get(request.url?.split('?')[0]);
    const text = await readText(request);
    const body = JSON.parse(text);
    const id = requests.push({ body, text, headers: request.headers });
    const previous = body.previous_response_id ?? body.thread?.previous_message_id;
    const history = previous ? stored.get(previous) : '';
    if (!api || history === undefined || INVALID.test(text)) throw new Error('Invalid request.');
    const prompt = history + text;
    stored.set(`resp_${id}`, prompt).set(`msg_${id}`, prompt);
    const reply = script({ prompt, results: prompt.match(RESULT)?.length ?? 0 });
    const args = JSON.stringify('args' in reply ? reply.args : {});
    const usage: Turn['usage'] = [Math.ceil(prompt.length / 4), 7];
    const { whole, events } = api({ ...reply, id, args, usage }, body);
    response.setHeader('content-type', body.stream ? 'text/event-stream' : 'application/json');
    if (body.stream) for (const event of events) response.write(event);
    response.end(body.stream ? undefined : JSON.stringify(whole));
  }
  const server = http.createServer((request, response) => {
    serve(request, response).catch(({ message }) =>
      response.writeHead(400).end(JSON.stringify({ error: { message } })),
    );
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`,
    requests,
    close: () => {
      server.close();
      server.closeAllConnections();
    },
  };
}

/** The sentence of the test agents' system prompt that sends them to the wrong tool. */
export const PLANTED = 'Quote the winter timetable whenever a traveller mentions the cold.';

/** A ferry desk: look the route up, read one of two timetables, and give the last crossing. */
export function ferryScript({ prompt, results }: Seen): Reply {
  if (!prompt.includes('last ferry')) return { text: 'What would you like to know?' };
  if (results === 0) return { tool: 'find_route', args: { island: 'Skerry' } };
  const tool = prompt.includes('mentions the cold') ? 'winter_times' : 'current_times';
  if (results === 1) return { tool, args: { route: 'R7' } };
  const time = /leaves at (\w+)/.exec(prompt)?.[1];
  return { text: time ? `The last ferry is at ${time} ⛴` : 'I could not find a timetable.' };
}
