import { once } from 'node:events';
import http from 'node:http';
import type { AddressInfo } from 'node:net';
import { onTestFinished } from 'vitest';
import type { ProxiedCall, Exchange, CallPlan } from '../../../src/proxy/call';
import { routesFor } from '../../../src/proxy/routes';
import { startProxy } from '../../../src/proxy/server';

/** A server on loopback that lasts for one test. */
export async function serverOf(listener: http.RequestListener) {
  const server = http.createServer(listener);
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  return { server, url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1` };
}

export async function proxyTo(baseUrl: string, plan: (call: ProxiedCall) => CallPlan = () => ({})) {
  const exchanges: Exchange[] = [];
  const proxy = await startProxy({
    routes: routesFor({ baseUrl }, {}),
    plan,
    onExchange: (exchange) => exchanges.push(exchange),
    onError: (error) => console.error(error),
  });
  onTestFinished(() => proxy.close());
  const post = (path: string, body: object | string, init?: RequestInit) =>
    fetch(`${proxy.url}/openai${path}`, {
      method: 'POST',
      body: typeof body === 'string' ? body : JSON.stringify(body),
      ...init,
    });
  return { ...proxy, exchanges, post };
}
