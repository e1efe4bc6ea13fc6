import { once } from 'node:events';
import http from 'node:http';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';

export interface ChatBody {
  model: string;
  messages: {
    role: string;
    content: string | null;
    tool_call_id?: string;
    tool_calls?: ReturnType<typeof toolCall>[];
  }[];
  tools?: { function: { name: string; description?: string } }[];
  [parameter: string]: unknown;
}

export type ScriptedReply =
  | string
  | { content?: string; tool_calls?: ReturnType<typeof toolCall>[]; promptTokens?: number }
  | { status: number; body: unknown };

export const toolCall = (id: string, name: string, args: object = {}) => ({
  id,
  type: 'function',
  function: { name, arguments: JSON.stringify(args) },
});

/** The rules that real endpoints enforce. */
function problemWith({ messages, tools }: ChatBody) {
  if (messages.length === 0 || tools?.length === 0) return 'empty messages or tools';
  const awaited = new Set<string | undefined>();
  for (const message of messages) {
    const isPaired = message.role === 'tool' ? awaited.delete(message.tool_call_id) : !awaited.size;
    if (!isPaired) return 'a tool call and its result must come together';
    for (const call of message.tool_calls ?? []) awaited.add(call.id);
  }
  return awaited.size > 0 ? 'a tool call has no result' : undefined;
}

function completion(body: ChatBody, reply: Exclude<ScriptedReply, { status: number }>) {
  const { content, tool_calls, promptTokens } =
    typeof reply === 'string' ? { content: reply } : reply;
  const prompt_tokens = promptTokens ?? Math.ceil(JSON.stringify(body).length / 4);
  const message = { role: 'assistant', content: content ?? null, tool_calls };
  return {
    id: 'scripted',
    object: 'chat.completion',
    model: body.model,
    choices: [{ index: 0, message, finish_reason: tool_calls ? 'tool_calls' : 'stop' }],
    usage: { prompt_tokens, completion_tokens: 8, total_tokens: prompt_tokens + 8 },
  };
}

/** A scripted Chat Completions server on loopback. `prompt` is all the text that was sent. */
export async function startScriptedModel(
  script: (prompt: string, body: ChatBody) => ScriptedReply | Promise<ScriptedReply>,
) {
  const requests: { body: ChatBody; headers: http.IncomingHttpHeaders }[] = [];
  const answer = async (request: http.IncomingMessage) => {
    if (!request.url?.endsWith('/chat/completions')) {
      return { status: 404, body: { error: { message: 'no such path' } } };
    }
    const body = (await json(request)) as ChatBody;
    requests.push({ body, headers: request.headers });
    const problem = problemWith(body);
    if (problem) return { status: 400, body: { error: { message: problem } } };
    const texts = body.messages.map((message) => message.content ?? '');
    const reply = await script([...texts, JSON.stringify(body.tools ?? '')].join('\n'), body);
    const isFault = typeof reply === 'object' && 'status' in reply;
    return isFault ? reply : { status: 200, body: completion(body, reply) };
  };
  const server = http.createServer((request, response) => {
    const headers = { 'content-type': 'application/json', 'retry-after-ms': '1' };
    answer(request).then(
      ({ status, body }) => response.writeHead(status, headers).end(JSON.stringify(body)),
      (error: Error) => response.destroy(error),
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
