import type { ServerResponse } from 'node:http';
import { createParser } from 'eventsource-parser';
import type { Dispatcher } from 'undici';
import { messageOf } from '../errors';
import { asText, type JsonObject } from '../trace/json';
import type { Dialect } from '../apis/dialect';
import type { ProxiedCall, Exchange, CallPlan } from './call';
import { payloadOf } from '../apis/dialects';
import { bodyText, decompressed } from './encoding';
import { endToEnd, hangUpOf, type Outgoing, type Upstream } from './upstream';
import { objectAt, objectsAt, parseWire, writeWire } from '../apis/wire-json';

type Result = Pick<Exchange, 'response' | 'failure'>;

interface Relayed extends ProxiedCall {
  /** The request as the agent sent it. */
  bytes: Buffer;
  plan: CallPlan;
}

const LONGEST_REASON = 500;

/** In a shape that the SDKs of every API show to their user. */
export function sendError(response: ServerResponse, status: number, message: string): void {
  if (response.headersSent) return void response.destroy();
  const body = { type: 'error', error: { type: 'culprit_proxy_error', message } };
  response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(body));
}

export function answer(
  { api, body }: ProxiedCall,
  reply: JsonObject,
  response: ServerResponse,
): Result {
  const type = body.stream ? 'text/event-stream' : 'application/json';
  response.writeHead(200, { 'content-type': type });
  response.end(body.stream ? api.stream(reply, body) : writeWire(reply));
  return { response: reply };
}

/** Asks the model, and hands its reply to the agent as it arrives. */
export async function relay(
  upstream: Upstream,
  { target, headers: given }: Outgoing,
  { api, body, bytes, plan }: Relayed,
  response: ServerResponse,
): Promise<Result> {
  const signal = hangUpOf(response);
  const headers = { ...given, 'accept-encoding': 'identity', 'content-length': undefined };
  const send = (json: JsonObject | undefined) => {
    if (!json) return upstream.send({ target, headers }, { method: 'POST', body: bytes, signal });
    const moved = new URL(target);
    moved.pathname = target.pathname.replace(api.pattern, () => api.path(json));
    const plain = { target: moved, headers: { ...headers, 'content-encoding': undefined } };
    return upstream.send(plain, { method: 'POST', body: payloadOf(api, json), signal });
  };
  try {
    const counted = plan.needsUsage && api.name === 'chat' && withUsage(plan.body ?? body);
    if (counted) {
      const reply = await send(counted);
      if (![400, 422].includes(reply.statusCode)) return await hand(api, reply, response, true);
      // Not every server knows the option.
      await reply.body.dump();
    }
    return await hand(api, await send(plan.body), response, false);
  } catch (error) {
    if (signal.aborted) return { failure: AGENT_LEFT };
    const reason = `No reply came from ${target.origin}: ${messageOf(error) || 'cannot connect'}`;
    sendError(response, 502, reason);
    return { failure: { status: 0, reason } };
  }
}

const AGENT_LEFT = { status: 0, reason: 'The agent did not wait for the reply.', agentLeft: true };

function withUsage(body: JsonObject): JsonObject | undefined {
  const options = objectAt(body.stream_options);
  if (!body.stream || options.include_usage) return undefined;
  return { ...body, stream_options: { ...options, include_usage: true } };
}

async function hand(
  api: Dialect,
  reply: Dispatcher.ResponseData,
  response: ServerResponse,
  hidesUsage: boolean,
): Promise<Result> {
  const { statusCode, headers } = reply;
  const isStream = statusCode < 300 && String(headers['content-type']).includes('event-stream');
  if (!isStream) {
    const bytes = Buffer.from(await reply.body.arrayBuffer());
    response.writeHead(statusCode, endToEnd(headers)).end(bytes);
    const text = (await bodyText(bytes, headers)) ?? 'The reply could not be decompressed.';
    return resultOf(api, statusCode, parseWire(text), text);
  }
  const { 'content-length': _length, 'content-encoding': _encoding, ...kept } = endToEnd(headers);
  response.writeHead(statusCode, kept).flushHeaders();
  const stream = decompressed(reply.body, headers);
  const { events, saidDone } = await handStream(stream, response, hidesUsage);
  const whole =
    events.find(({ type, error }) => error || type === 'error') ?? api.assemble(events, saidDone);
  if (!whole && !response.writableEnded) return { failure: AGENT_LEFT };
  return resultOf(api, statusCode, whole, 'The stream ended before the reply did.');
}

async function handStream(
  stream: AsyncIterable<Buffer>,
  response: ServerResponse,
  hidesUsage: boolean,
) {
  const events: JsonObject[] = [];
  let saidDone = false;
  const decoder = new TextDecoder();
  const parser = createParser({
    onEvent({ data }) {
      saidDone ||= data === '[DONE]';
      const event = parseWire(data);
      if (event) events.push(event);
      const isOnlyUsage = event?.usage && objectsAt(event.choices).length === 0;
      if (hidesUsage && !isOnlyUsage) response.write(`${data.replace(/^/gm, 'data: ')}\n\n`);
    },
  });
  try {
    for await (const chunk of stream) {
      if (!hidesUsage) response.write(chunk);
      parser.feed(decoder.decode(chunk, { stream: true }));
    }
    parser.feed('\n\n');
    response.end();
  } catch (error) {
    // SDKs hang up as soon as they have read the last event, so what came may be complete.
    if (!response.destroyed) throw error;
  }
  return { events, saidDone };
}

/** Some gateways report a failure under status 200. */
function resultOf(
  api: Dialect,
  status: number,
  body: JsonObject | undefined,
  text: string,
): Result {
  const choice = objectsAt(body?.choices)[0];
  const error = body?.error || choice?.error || (choice?.finish_reason === 'error' && text);
  if (status < 300 && body && !error && api.isResponse(body)) return { response: body };
  const reason = asText(objectAt(error).message ?? (error || body?.message)) || text;
  return { failure: { status, reason: reason.slice(0, LONGEST_REASON) } };
}
