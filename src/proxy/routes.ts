import type { ApiName } from './apis/api';
import { type Provider, PROVIDERS } from './providers';

/** Where the calls made through one provider's variables go. */
export interface Route extends Provider {
  upstream: string;
  /** The endpoint's key, and the one that the agent will send in its place. */
  key?: { real: string; sent: string };
}

interface Endpoint {
  baseUrl: string;
  apiKey?: string;
}

/** SDKs refuse to start without a key, and the real one need not be in the agent's reach. */
const PLACEHOLDER_KEY = 'supplied-by-culprit';

/**
 * An endpoint that is one provider's own leaves the other providers' calls where they were going,
 * so that none is sent another's key. Any other endpoint takes every call.
 * `api` is the one that the agent is known to use.
 */
export function routesFor(endpoint: Endpoint | undefined, env: NodeJS.ProcessEnv, api?: ApiName) {
  const own = PROVIDERS.flatMap((provider): Route[] => {
    const url = provider.variables.map((name) => env[name]).find(Boolean) ?? provider.defaultUrl;
    return url ? [{ ...provider, upstream: withSuffix(url, provider) }] : [];
  });
  if (!endpoint) return own;
  const owners = own.filter(({ upstream, defaultUrl }) =>
    [upstream, defaultUrl].some((url) => isSameHost(url, endpoint.baseUrl)),
  );
  const isAnthropic = api ? api === 'anthropic' : owners[0]?.name === 'anthropic';
  // Many providers are reached with OpenAI's SDK, but Anthropic's is for Anthropic or a gateway.
  const sdk = !isAnthropic ? 'openai' : owners.length === 0 && 'anthropic';
  const isMain = (route: Route) => owners.includes(route) || route.name === sdk;
  const isOthers = (route: Route) => owners.length > 0 && !isMain(route);
  return own.map((route) => {
    if (isOthers(route)) return route;
    // Azure's SDKs build their paths from the resource's root.
    const keepsPath = !route.defaultUrl && owners.includes(route);
    const upstream = keepsPath ? route.upstream : withSuffix(endpoint.baseUrl, route);
    return { ...route, upstream, key: isMain(route) ? keyFor(route, endpoint, env) : undefined };
  });
}

/** The endpoint's key serves an agent that has none, or whose key is meant for another host. */
function keyFor(route: Route, { baseUrl, apiKey }: Endpoint, env: NodeJS.ProcessEnv) {
  const own = env[route.keyVariable];
  if (!apiKey || (own && isSameHost(route.upstream, baseUrl))) return undefined;
  return { real: apiKey, sent: own || PLACEHOLDER_KEY };
}

function isSameHost(one: string | undefined, other: string): boolean {
  return one !== undefined && URL.canParse(one) && new URL(one).origin === new URL(other).origin;
}

function withSuffix(baseUrl: string, { suffix }: Provider): string {
  const url = baseUrl.replace(/\/+$/, '');
  return suffix && !/\/v1($|\?)/.test(url) ? url + suffix : url;
}

/** The URL upstream for what follows a route's address at the proxy. It cannot leave the base. */
export function targetOf(route: Route, path: string, query: URLSearchParams): URL {
  const { suffix } = route;
  const rest = suffix && path.startsWith(`${suffix}/`) ? path.slice(suffix.length) : path;
  const target = new URL(route.upstream);
  target.pathname = target.pathname.replace(/\/$/, '') + rest;
  for (const [name, value] of query) target.searchParams.append(name, value);
  return target;
}

/** The variables that send an agent's calls to the proxy. */
export function variablesFor(routes: Route[], proxyUrl: string, env: NodeJS.ProcessEnv) {
  const pairs = routes.flatMap(({ name, variables, keyVariable, key }) => [
    ...variables.map((variable) => [variable, `${proxyUrl}/${name}`] as const),
    ...(key ? [[keyVariable, key.sent] as const] : []),
  ]);
  // A company's HTTP proxy cannot reach this machine's loopback.
  const direct = [env.no_proxy ?? env.NO_PROXY, '127.0.0.1'].filter(Boolean).join(',');
  const exemption = direct.startsWith('*,') ? {} : { NO_PROXY: direct, no_proxy: direct };
  return { ...Object.fromEntries(pairs), ...exemption };
}
