import { expect, test } from 'vitest';
import { routesFor } from '../../../src/proxy/routes';
import { refuseShadowedUrl } from '../../../src/rerun/agent/dot-env';
import { tempFolder } from '../../support/folders';

const LOCAL = 'http://127.0.0.1:9000/v1';

test('a base URL that only .env names is not silently replaced by the provider', () => {
  const cwd = tempFolder({ '.env': `export OPENAI_BASE_URL="${LOCAL}"\n` });
  const check = (baseUrl?: string, env = {}) =>
    refuseShadowedUrl(routesFor(baseUrl ? { baseUrl } : undefined, env), cwd, env);
  expect(() => check()).toThrow(/\.env sets OPENAI_BASE_URL.*api\.openai\.com/);
  expect(() => check(LOCAL)).not.toThrow();
  expect(() => check(undefined, { OPENAI_BASE_URL: 'https://api.openai.com/v1' })).not.toThrow();
});
