import { expect, test } from 'vitest';
import { type Route, routesFor, targetOf, variablesFor } from '../../../src/proxy/routes';

// These only work out addresses. Nothing is sent.
const OPENAI = 'https://api.openai.com/v1';
const ANTHROPIC = 'https://api.anthropic.com/v1';
const LOCAL = 'http://127.0.0.1:9000/v1';

const byName = (routes: Route[]) => Object.fromEntries(routes.map((one) => [one.name, one]));

test('with no endpoint, each provider keeps the URL of the environment or its own', () => {
  const { openai, anthropic, azure } = byName(
    routesFor(undefined, { ANTHROPIC_BASE_URL: 'http://127.0.0.1:9000/' }),
  );
  expect([openai.upstream, anthropic.upstream, azure]).toEqual([OPENAI, LOCAL, undefined]);
});

test("an endpoint of the user's own takes every call", () => {
  const upstreams = routesFor({ baseUrl: LOCAL }, {}).map(({ upstream }) => upstream);
  expect(new Set(upstreams)).toEqual(new Set([LOCAL]));
});

test.each([OPENAI, ANTHROPIC])("%s is never sent another provider's calls", (baseUrl) => {
  const routes = routesFor({ baseUrl, apiKey: 'key' }, {});
  const { openai, anthropic } = byName(routes);
  expect([openai.upstream, anthropic.upstream]).toEqual([OPENAI, ANTHROPIC]);
  expect(routes.filter(({ key }) => key).map(({ upstream }) => upstream)).toEqual([baseUrl]);
});

test("an OpenAI key alone does not send an Anthropic agent's calls to OpenAI", () => {
  const { anthropic } = byName(routesFor({ baseUrl: OPENAI, apiKey: 'key' }, {}, 'anthropic'));
  expect(anthropic).toMatchObject({ upstream: ANTHROPIC });
  expect(anthropic.key).toBeUndefined();
});

test("the endpoint's key is never put in the agent's environment", () => {
  const routes = routesFor({ baseUrl: LOCAL, apiKey: 'real' }, {});
  expect(variablesFor(routes, 'http://proxy', { no_proxy: 'intranet' })).toMatchObject({
    OPENAI_BASE_URL: 'http://proxy/openai',
    OPENAI_API_KEY: 'supplied-by-culprit',
    NO_PROXY: 'intranet,127.0.0.1',
  });
});

test.each(['/v1/messages', '/messages'])('an Anthropic SDK may ask for %s', (path) => {
  const { anthropic } = byName(routesFor(undefined, {}));
  const target = targetOf(anthropic, path, new URLSearchParams('beta=true'));
  expect(target.href).toBe(`${ANTHROPIC}/messages?beta=true`);
});
