import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import http, { type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import type { Duplex } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import { messageOf } from '../errors';
import { dialectAt, fieldsInUrl, versionHeaders } from '../apis/dialects';
import { type ProxiedCall, type Exchange, nowMs, type CallPlan } from './call';
import { dispatch } from './dispatch';
import { bodyText } from './encoding';
import { answer, relay, sendError } from './relay';
import type { Route } from './routes';
import { createStoredHistories } from './stored-history';
import { openUpstream, type Outgoing, passThrough, tunnel } from './upstream';
import { parseWire } from '../apis/wire-json';

export interface ProxyOptions {
  routes: Route[];
  /** Decides each model call before it is sent. */
  plan(call: ProxiedCall, request: IncomingMessage): CallPlan;
  onExchange(exchange: Exchange): void;
  /** Told what `plan` or `onExchange` threw. */
  onError(error: unknown): void;
}

/** Listens on loopback, under a secret path that only one run of one command is told. */
export async function startProxy(options: ProxyOptions) {
  const secret = randomBytes(16).toString('hex');
  const upstream = await openUpstream();
  const stored = createStoredHistories();
  const underWay = new Set<Promise<void>>();
  const tunnels = new Set<Duplex>();

  function outgoingFor(request: IncomingMessage): Outgoing | undefined {
    // Parsing resolves `..`, so a path cannot climb out of its route.
    const { pathname, searchParams: query } = new URL(`http://proxy${request.url}`);
    const [, given, id, ...rest] = pathname.split('/');
    const route = options.routes.find((one) => one.id === id);
    if (given !== secret || !route) return undefined;
    const arrival = { path: `/${rest.filter(Boolean).join('/')}`, query, headers: request.headers };
    return reporting(() => dispatch(options.routes, route, arrival));
  }

  async function serve(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const outgoing = outgoingFor(request);
    if (!outgoing) return sendError(response, 404, 'This proxy serves only the run it started.');
    const api = request.method === 'POST' ? dialectAt(outgoing.target.pathname) : undefined;
    if (!api) return passThrough(upstream, outgoing, request, response);
    const bytes = await buffer(request);
    const text = (await bodyText(bytes, request.headers)) ?? '';
    const sent = parseWire(text);
    // A background response is fetched later, by requests that are passed through as well.
    if (!sent || sent.background) return passThrough(upstream, outgoing, bytes, response);

    const startMs = nowMs();
    const inUrl = fieldsInUrl(api, outgoing.target.pathname);
    const call = {
      api,
      body: inUrl ? { ...sent, ...inUrl } : (stored[api.name]?.expand(sent) ?? sent),
    };
    const plan = reporting(() => options.plan(call, request));
    const result = plan.response
      ? answer(call, plan.response, response)
      : await relay(upstream, outgoing, { ...call, bytes, plan }, response);
    if (result.response) stored[api.name]?.keep(call.body, result.response);
    const times = { startMs, endMs: nowMs() };
    const body = plan.body ?? call.body;
    const exchange = {
      api,
      body,
      text: body === sent ? text : undefined,
      address: outgoing.target.origin + outgoing.target.pathname,
      headers: versionHeaders(request.headers),
      ...result,
      ...times,
      isLive: !plan.response,
    };
    // The reply leaves first, so that the agent does not wait for the bookkeeping.
    await new Promise((resolve) => process.nextTick(resolve));
    reporting(() => {
      options.onExchange(exchange);
      plan.onEnd?.(exchange);
    });
  }

  function reporting<Result>(work: () => Result): Result {
    try {
      return work();
    } catch (error) {
      options.onError(error);
      throw error;
    }
  }

  const server = http.createServer({ requestTimeout: 0 }, (request, response) => {
    const serving = serve(request, response)
      .catch((error) => sendError(response, 502, messageOf(error)))
      .finally(() => underWay.delete(serving));
    underWay.add(serving);
  });
  // An idle connection that we close can race with the agent's next request.
  server.keepAliveTimeout = 0;
  server.on('upgrade', (request: IncomingMessage, socket: Duplex) => {
    tunnels.add(socket.on('error', () => socket.destroy()));
    const join = async () => {
      const outgoing = outgoingFor(request);
      if (outgoing) await tunnel(upstream, outgoing, request, socket);
      else socket.end('HTTP/1.1 404 Not Found\r\n\r\n');
    };
    join().catch(() => socket.end('HTTP/1.1 502 Bad Gateway\r\n\r\n'));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');

  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/${secret}`,
    /** Resolves once every call has been reported. */
    async close(): Promise<void> {
      server.close();
      server.closeAllConnections();
      for (const socket of tunnels) socket.destroy();
      await Promise.all(underWay);
      await upstream.close();
    },
  };
}
